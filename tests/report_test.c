/* The reports of real runs, as Chromium, xmllint and GitHub's Markdown renderer read them. */
#include <glib/gstdio.h>

#include "corpus/load.h"
#include "reports/html.h"
#include "reports/markdown.h"
#include "tests/support/browser.h"

/* clang 14 splits the __int128, and pads the atomic struct to 4 bytes where gcc leaves 3. */
#define SPLIT "void split(long, long, long, long, long, __int128);"
#define PADDED "void padded(_Atomic struct { char a, b, c; });"
#define GCC_AND_CLANG "-c", "gcc=x86_64-linux-gnu-gcc", "-c", "old=clang-14"
#define SPLIT_ID "x86_64-45f01abd"
#define PAGE "out/report.html"

#define MARKUP "</script><img src=x onerror=alert(1)> ]]> ``` | **b** [l](u) www.a.b &amp; <!--"
#define CONTROLS "\x01\x1b[31m\b"
#define VISIBLE_CONTROLS "\u2401\u241b[31m\u2408"

static const char *output_of(const char *const *argv)
{
    Ran ran = run_program(argv);

    assert_status(ran, 0);
    return ran.out;
}

/* xmllint fails on a file that is not well-formed. */
static const char *xpath(const char *file, const char *query)
{
    g_autofree char *text =
        g_strdup(output_of(ARGV("xmllint", "--xpath", format("string(%s)", query), file)));

    return format("%s", g_strchomp(text));
}

/* Renders it with raw HTML let through, and returns a file for xpath(). */
static const char *rendered(const char *markdown)
{
    const char *body = output_of(ARGV("cmark-gfm", "--unsafe", "-e", "table", "-e", "autolink",
                                      "-e", "strikethrough", markdown));

    return write_file("rendered.xml", format("<body>%s</body>", body));
}

static void choose(const char *filter, const char *value)
{
    assert_string_equal(evaluate(format("{ const e = document.getElementById('filter-%s');"
                                        "e.value = '%s';"
                                        "e.dispatchEvent(new Event('input', {bubbles: true}));"
                                        "e.value }",
                                        filter, value)),
                        value);
}

static void focus(const char *selector)
{
    assert_string_equal(evaluate(format("{ const e = document.querySelector('%s');"
                                        "e.focus(); document.activeElement === e }",
                                        selector)),
                        "true");
}

static const char *count(const char *selector)
{
    return evaluate(format("document.querySelectorAll('%s').length", selector));
}

static void open_every_finding(void)
{
    evaluate("Promise.all([...document.querySelectorAll('.finding:not([open])')].map(e =>"
             "new Promise(done => { e.addEventListener('toggle', done); e.open = true; })))");
}

static void accept_split(void)
{
    only_finding(CHECK(SPLIT, "x86_64", GCC_AND_CLANG));
    assert_int_equal(g_rename("out", "earlier"), 0);
    Ran ran = CROSSCALL("accept", "earlier", "--baseline", "baseline");

    assert_status(ran, 0);
}

TEST(the_page_shows_the_run)
{
    Ran ran = CHECK(SPLIT "void fine(double);", "x86_64", GCC_AND_CLANG);

    only_finding(ran);
    open_page(PAGE, "");
    assert_string_equal(texts("h1"), "1 new finding");
    assert_string_equal(texts(".matrix thead th"), "gcc|old|engine");
    assert_string_equal(texts(".matrix tbody:first-of-type tr:first-child td"),
                        "0 of 2|1 of 2|0 of 2");
    assert_string_equal(texts(".finding dd .bad"), "old");
    assert_contains(texts(".finding dl"), "never split between registers and stack");
    assert_contains(texts(".finding pre"), "__int128 a5");

    assert_string_equal(texts(".picture caption"), "a5");
    assert_string_equal(count(".ruler th[scope=col]"), "16");
    assert_string_equal(texts(".picture tbody th"), "members|ABI|gcc|old");
    assert_string_equal(texts(".picture .span"),
                        "__int128|stack+0|stack+8|stack+0|stack+8|r9|stack+0");
    assert_string_equal(texts(".picture tbody.differs :is(th, td)"), "old|r9|stack+0|≠ differs");
    assert_string_equal(evaluate("document.querySelector('.span.register').parentNode.colSpan"),
                        "8");

    assert_contains(texts("#coverage .exercised"), "an SSE eightbyte takes the next of xmm0");
    assert_contains(texts("#coverage .missed"), "X87");
    assert_contains(evaluate("document.querySelector('.plot svg').ariaLabel"), "x86_64: 1 cause,");
    assert_string_equal(evaluate("performance.getEntriesByType('resource').length"), "0");
}

TEST(the_page_fits_its_screen)
{
    /* The sum of red, green and blue, as a share of white's. */
    static const char IS_DARK[] =
        "['backgroundColor', 'color'].map(name => getComputedStyle(document.body)[name]"
        ".match(/\\d+/g).reduce((sum, n) => sum + n / 765, 0) < 0.5)";

    only_finding(CHECK(SPLIT, "x86_64", GCC_AND_CLANG));
    open_page(PAGE, "");
    assert_string_equal(evaluate(IS_DARK), "[false,true]");
    set_screen(320, "dark");
    assert_string_equal(evaluate(IS_DARK), "[true,false]");
    assert_string_equal(
        evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth"),
        "0");
}

TEST(a_headers_type_is_shown_with_its_place)
{
    assert_status(CHECK("struct s { char a; int b; };\nvoid f(struct s *);", "x86_64", "-c",
                        "clang", "-c", "clang -fpack-struct"),
                  1);
    open_page("out/report.html", "");
    assert_contains(texts(".finding dd"), "input.h:1 (struct s), input.h:2 (f)");
    assert_contains(texts(".finding .figures td"), "bytes 1..4");
}

TEST(a_layout_is_drawn_for_each_side)
{
    only_finding(CHECK(PADDED, "x86_64", GCC_AND_CLANG));
    open_page(PAGE, "");
    assert_string_equal(texts(".picture tbody th"), "gcc|old");
    assert_string_equal(texts(".picture .note"), "camp 1|camp 2");
    assert_string_equal(count("tbody:not(.other-camp) .padding"), "0");
    assert_string_not_equal(count("tbody.other-camp .padding"), "0");
    assert_contains(texts(".figures th"), "alignment of a0");
    assert_contains(texts(".finding dl"), "never mentions _Atomic");
}

TEST(filters_and_links_pick_findings)
{
    accept_split();
    Ran ran = CHECK(SPLIT PADDED, "x86_64", GCC_AND_CLANG, "--baseline", "baseline", "--target",
                    "aarch64", "-c", "arm=aarch64-linux-gnu-gcc");
    const char *ids = ".finding > summary > code";

    assert_int_equal(json_array_size(ran.findings), 3);
    open_page(PAGE, "");
    assert_string_equal(texts(".tallies li"), "2 new|1 known|0 fixed");
    assert_string_equal(count(".matrix"), "2");
    choose("target", "aarch64");
    assert_string_equal(texts(ids), member(finding_with(ran, "target", "aarch64"), "id"));
    choose("side", "pair:gcc");
    assert_string_equal(texts("#count"), "0 of 3 findings");
    choose("target", "");
    assert_string_equal(count(".finding"), "2");
    choose("side", "fault:old");
    assert_string_equal(texts(ids), SPLIT_ID);
    choose("side", "");
    choose("status", "known");
    assert_string_equal(texts(ids), SPLIT_ID);

    focus("#filter-clear");
    type_text("\r");
    assert_string_equal(count(".finding"), "3");
    focus("#filter-text");
    type_text("ATOMIC x86");
    assert_string_equal(texts("#count"), "1 of 3 findings");
    assert_contains(texts(".finding .title"), "a layout with _Atomic");
    /* A link wins over the filters. */
    evaluate("new Promise(done => { addEventListener('hashchange', () => done());"
             "location.hash = '" SPLIT_ID "'; })");
    assert_string_equal(texts("#" SPLIT_ID "[open] caption"), "a5");

    focus(".matrix td.fails:last-child button");
    type_text("\r");
    assert_string_equal(texts("#count"), "1 of 3 findings, where old calls engine");
    assert_string_equal(texts(ids), SPLIT_ID);

    assert_string_equal(xpath("out/junit.xml", "/testsuites/@failures"), "2");
    assert_string_equal(xpath("out/junit.xml", "count(//failure)"), "2");
    assert_string_equal(xpath("out/junit.xml", "//testcase[skipped]/@name"), SPLIT_ID);
    assert_contains(xpath(rendered("out/summary.md"), "normalize-space(//tbody)"),
                    "x86_64 2 1 1 0");
}

TEST(a_finding_that_is_fixed_or_was_not_replayed)
{
    accept_split();
    Ran ran = CHECK(SPLIT, "x86_64", "-c", "gcc=x86_64-linux-gnu-gcc", "-c", "old=clang-22",
                    "--baseline", "baseline");

    assert_status(ran, 0);
    open_page(PAGE, "");
    assert_string_equal(texts("h1, .tallies li"), "No new findings|0 new|0 known|1 fixed");
    assert_contains(xpath("out/junit.xml", "//testcase[@name='" SPLIT_ID "']"), "fixed: old");
    assert_contains(xpath(rendered("out/summary.md"), "//h2[.='Fixed']/following::li"), SPLIT_ID);

    ran = CHECK(SPLIT, "x86_64", "-c", "gcc=x86_64-linux-gnu-gcc", "--baseline", "baseline");
    const char *reason = member(json_array_get(ran.findings, 0), "not_replayed");

    open_page(PAGE, "");
    assert_contains(texts(".tallies li"), "1 not replayed");
    assert_contains(texts(".finding dd"), reason);
    assert_contains(xpath("out/junit.xml", "//skipped/@message"), reason);
    assert_contains(xpath(rendered("out/summary.md"), "/"), reason);
}

TEST(a_change_against_another_side)
{
    Ran ran = CHECK(SPLIT, "x86_64", GCC_AND_CLANG, "--against", "gcc");

    assert_string_equal(member(finding_with(ran, "id", SPLIT_ID), "change"), "regression");
    open_page(PAGE, "");
    assert_contains(texts("#verdict"), "against gcc");
    assert_contains(texts(".tallies li"), format("%zu regression", json_array_size(ran.findings)));
    choose("status", "regression");
    assert_contains(texts(".finding .title"), "regression: old");
}

TEST(a_run_that_checked_nothing_is_not_green)
{
    Ran ran = CHECK("void f(_BitInt(7));", "x86_64", "-c", "tcc");
    const char *error = member(ran.report, "error");

    assert_status(ran, 3);
    open_page(PAGE, "");
    assert_string_equal(texts("h1"), "The run did not finish");
    assert_contains(texts(".notice"), error);
    assert_contains(texts(".skips td"), "x86_64|tcc|f|_BitInt");
    assert_string_equal(xpath("out/junit.xml", "//error/@message"), error);
    assert_contains(xpath(rendered("out/summary.md"), "//p"), error);
}

TEST(the_checks_of_a_module_are_named)
{
    Ran ran = run_program(ARGV("env", "CROSSCALL_SPIRV_TOOLS=.", CROSSCALL_PROGRAM, "check",
                               write_file("own.h", "long f(long);"), "--target", "spirv64", "-c",
                               "clang-22", "--out", "out"));
    const char *missing = "not checked by execution: llvm-spirv is missing";

    assert_status(ran, 0);
    open_page(PAGE, "");
    assert_contains(texts(".notice"), missing);
    assert_contains(texts("#matrices h3"), "1 signature; checked by function-pointer types");
    const char *sides = xpath(rendered("out/summary.md"), "//ul");

    assert_contains(sides, missing);
    assert_contains(sides, "\nchecked by function-pointer types");
}

/* Copies of one real finding, since compiling as many would take minutes. */
TEST(thousands_of_findings)
{
    Ran ran = CHECK(SPLIT, "x86_64", GCC_AND_CLANG, "--no-reduce");
    const json_t *finding = only_finding(ran);

    for (unsigned i = 1; i < 3000; i++) {
        json_t *copy = json_deep_copy(finding);

        json_object_set_new(copy, "id", json_sprintf("x86_64-%08u", i));
        json_object_set_new(copy, "functions", json_pack("[s]", format("copy%04u", i)));
        json_array_append_new(ran.findings, copy);
    }
    g_autoptr(GError) error = NULL;

    assert_int_equal(json_dump_file(ran.report, "many.json", 0), 0);
    g_autoptr(Run) run = run_load("many.json", &error);

    assert_non_null(run);
    g_autofree char *page = run_html(run), *summary = run_markdown(run);

    open_page(write_file("many.html", page), "");
    assert_string_equal(texts("#count"), "3,000 of 3,000 findings");
    assert_string_equal(count(".finding"), "100");
    assert_string_equal(count(".body"), "1");
    focus("#more");
    type_text("\r");
    assert_string_equal(count(".finding"), "1100");
    choose("text", "copy2999");
    assert_string_equal(texts(".finding > summary > code"), "x86_64-00002999");
    open_page("many.html", "#x86_64-00002999");
    assert_contains(texts("#x86_64-00002999[open] dl"), "copy2999");
    assert_string_equal(evaluate("{ const { top } = document.getElementById('x86_64-00002999')"
                                 ".getBoundingClientRect();"
                                 "top >= 0 && top < innerHeight }"),
                        "true");
    assert_contains(summary, "and 2800 more, in report.html");
}

static void assert_markdown_is_text(const char *path, const char *text)
{
    const char *file = rendered(path);

    assert_contains(xpath(file, "/"), text);
    assert_string_equal(xpath(file, "count(//img | //script | //a | //strong | //em | //comment()"
                                    " | //blockquote | //hr)"),
                        "0");
    assert_string_equal(xpath(file, "count(//h1)"), "1");
}

TEST(names_and_compiler_output_stay_text)
{
    /* clang 14, except that it crashes on one function and rejects another. */
    write_file("message", MARKUP CONTROLS "\xff\n");
    write_file("cc", "#!/bin/sh\nshift\nfor word; do case $word in *.c)\n"
                     "if grep -q '\\[77\\]' \"$word\"; then\n"
                     "  printf 'internal compiler error: ' | cat - message >&2; exit 4\n"
                     "elif grep -q '\\[55\\]' \"$word\"; then\n"
                     "  printf 'error: ' | cat - message >&2; exit 1\n"
                     "fi ;; esac; done\nexec clang-14 \"$@\"\n");
    const char *name = "./cc '" MARKUP CONTROLS "\r---\n> q\n/* page.js */'";
    const char *shown_name = "./cc '" MARKUP VISIBLE_CONTROLS "\u240d---";
    Ran ran = CHECK(SPLIT "void crashes(struct { char a[77]; });"
                          "void rejected(struct { char a[55]; });",
                    "x86_64", "-c", X86_GCC, "-c", name);
    const char *crash = member(finding_with(ran, "kind", "compiler-crash"), "id");
    const char *message = "error: " MARKUP;

    assert_string_equal(member(finding_with(ran, "kind", "call"), "id"), SPLIT_ID);
    assert_null(strchr(ran.out, '\x1b'));
    assert_null(strchr(ran.err, '\x1b'));

    open_page(PAGE, "");
    open_every_finding();
    assert_string_equal(count("img"), "0");
    assert_string_equal(count("script"), "2");
    assert_contains(texts(".matrix th"), shown_name);
    assert_contains(texts(".picture .differs th"), shown_name);
    assert_contains(texts("#filter-side option"), shown_name);
    assert_contains(texts(format("#%s .pairs td:last-child", crash)), message);
    assert_contains(texts(".skips td:last-child"), MARKUP);

    assert_contains(xpath("out/junit.xml", "//failure[@type='call']/@message"), shown_name);
    assert_contains(xpath("out/junit.xml", "//failure[@type='compiler-crash']"), message);
    assert_markdown_is_text("out/summary.md", format(SPLIT_ID ": %s", shown_name));
    assert_markdown_is_text("out/summary.md", message);
    assert_markdown_is_text("out/findings/" SPLIT_ID "/report.md",
                            format("At fault: %s", shown_name));
    assert_markdown_is_text(format("out/findings/%s/report.md", crash), message);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PROGRAM_TEST(the_page_shows_the_run),
        PROGRAM_TEST(the_page_fits_its_screen),
        PROGRAM_TEST(a_headers_type_is_shown_with_its_place),
        PROGRAM_TEST(a_layout_is_drawn_for_each_side),
        PROGRAM_TEST(filters_and_links_pick_findings),
        PROGRAM_TEST(a_finding_that_is_fixed_or_was_not_replayed),
        PROGRAM_TEST(a_change_against_another_side),
        PROGRAM_TEST(a_run_that_checked_nothing_is_not_green),
        PROGRAM_TEST(the_checks_of_a_module_are_named),
        PROGRAM_TEST(thousands_of_findings),
        PROGRAM_TEST(names_and_compiler_output_stay_text),
    };

    return cmocka_run_group_tests(tests, start_browser, stop_browser);
}
