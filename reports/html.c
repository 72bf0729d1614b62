/* The page in page/ draws itself from report.json, which it carries. */
#include "reports/html.h"

#include "reports/json.h"

extern const char EMBEDDED_reports_page_page_html[], EMBEDDED_reports_page_page_css[],
    EMBEDDED_reports_page_page_js[];

char *run_html(const Run *run)
{
    g_autofree char *json = run_json(run);
    g_autoptr(GString) data = g_string_new(NULL);
    GString *page = g_string_new(EMBEDDED_reports_page_page_html);

    /* With no '<' in it, no text can end the element that holds it. */
    for (const char *at = json; *at != '\0'; at++)
        g_string_append(data, *at == '<' ? "\\u003c" : (char[]){*at, '\0'});
    g_string_replace(page, "/* page.css */", EMBEDDED_reports_page_page_css, 1);
    g_string_replace(page, "/* page.js */", EMBEDDED_reports_page_page_js, 1);
    g_string_replace(page, "/* report.json */", data->str, 1);
    return g_string_free(page, FALSE);
}
