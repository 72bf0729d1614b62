/* The page in page/ draws itself from report.json, which it carries. */
#include "reports/html.h"

#include <string.h>

#include "reports/json.h"

extern const char EMBEDDED_reports_page_page_html[], EMBEDDED_reports_page_page_css[],
    EMBEDDED_reports_page_common_js[], EMBEDDED_reports_page_picture_js[],
    EMBEDDED_reports_page_findings_js[], EMBEDDED_reports_page_chart_js[],
    EMBEDDED_reports_page_page_js[];

/* The page's Content-Security-Policy names its style and script by hash, and allows no other. */
static void insert_hashed(GString *page, const char *marker, const char *hash_marker,
                          const char *text)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    guint8 digest[32];
    gsize size = sizeof digest;

    g_checksum_update(checksum, (const guchar *)text, -1);
    g_checksum_get_digest(checksum, digest, &size);
    g_autofree char *base64 = g_base64_encode(digest, size);
    g_autofree char *hash = g_strconcat("sha256-", base64, NULL);

    g_string_replace(page, hash_marker, hash, 1);
    g_string_replace(page, marker, text, 1);
}

char *run_html(const Run *run)
{
    g_autofree char *json = run_json(run);
    g_autofree char *script =
        g_strjoin("\n", EMBEDDED_reports_page_common_js, EMBEDDED_reports_page_picture_js,
                  EMBEDDED_reports_page_findings_js, EMBEDDED_reports_page_chart_js,
                  EMBEDDED_reports_page_page_js, NULL);
    g_autoptr(GString) data = g_string_new(NULL);
    GString *page = g_string_new(EMBEDDED_reports_page_page_html);

    for (const char *at = json; *at != '\0'; at++) {
        if (*at == '<') /* with none, no text can end the element that holds it */
            g_string_append(data, "\\u003c");
        else
            g_string_append_c(data, *at);
        if (*at == '\n') /* indentation is a third of a large report */
            at += strspn(at + 1, " ");
    }
    insert_hashed(page, "/* page.css */", "/* hash of css */", EMBEDDED_reports_page_page_css);
    insert_hashed(page, "/* page.js */", "/* hash of js */", script);
    /* Last, since it may contain a marker. */
    g_string_replace(page, "/* report.json */", data->str, 1);
    return g_string_free(page, FALSE);
}
