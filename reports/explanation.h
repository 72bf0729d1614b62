/* Where the ABI puts each value of a signature, with the rules as footnotes. */
#pragma once

#include "gen/suite.h"

void append_explanation(GString *out, Scope scope, const Signature *signature);
