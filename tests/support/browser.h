/* A real Chromium, driven by the DevTools protocol over a pipe. One serves a whole group of tests,
 * each of which is a PROGRAM_TEST. */
#pragma once

#include "tests/support/program.h"

int start_browser(void **state);
int stop_browser(void **state);

/* Loads a file afresh, on a wide screen in light colours. `fragment` is "" or "#id". */
void open_page(const char *path, const char *fragment);
void set_screen(int width_pixels, const char *colour_scheme);
/* Types into whatever has the focus. "\r" is the Enter key. */
void type_text(const char *text);
/* The value of a JavaScript expression or promise, as member() gives it. Fails if the page has
 * thrown, logged an error, or broken its Content-Security-Policy. */
const char *evaluate(const char *expression);
/* The text of each element that matches, joined by '|'. */
const char *texts(const char *selector);
