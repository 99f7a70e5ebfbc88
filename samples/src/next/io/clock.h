/// \file
/// \brief Waiting between readings.
#pragma once
#include <thread>
#include <chrono>

/// Sleeps until the next reading is due.
inline void wait_a_minute() { std::this_thread::sleep_for(std::chrono::minutes(1)); }
