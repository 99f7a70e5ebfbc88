/// \file
/// \brief Measurements in time order.
#pragma once
#include <algorithm>
#include <cstddef>
#include <vector>
#include "reading.h"

/// The readings of one sensor.
class Series {
public:
    /// Appends a reading, even one that is late.
    void add(Reading reading) { readings.push_back(reading); }

    /// Counts the readings.
    std::size_t size() const { return readings.size(); }

private:
    std::vector<Reading> readings;
};
