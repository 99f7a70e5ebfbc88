/// \file
/// \brief The weather station.
#pragma once
#include "core/series.h"
#include "io/sensor.h"
#include <memory>

/// Collects the readings of a sensor.
class Station {
public:
    /// Takes and stores one reading.
    void poll() { series.add(sensor->read()); }

private:
    Series series;
    std::unique_ptr<Sensor> sensor;
};
