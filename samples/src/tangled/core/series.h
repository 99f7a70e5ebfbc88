/// \file
/// \brief Measurements in time order.
#pragma once
#include <algorithm>
#include <vector>
#include "reading.h"

/// The readings of one sensor.
class Series {
public:
    /// Appends a reading.
    void add(Reading reading) { readings.push_back(reading); }

private:
    std::vector<Reading> readings;
};
