/// \file
/// \brief Diagnostics.
#pragma once
#include <iostream>

/// Writes one line to standard error.
inline void log_line(const char *text) { std::cerr << text << '\n'; }
