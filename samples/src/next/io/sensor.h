/// \file
/// \brief Sources of readings.
#pragma once
#include <string>
#include "core/reading.h"

/// Anything that can be asked for a temperature.
class Sensor {
public:
    /// Takes one reading.
    virtual Reading read() = 0;
};

/// A sensor on a serial port.
class SerialSensor : public Sensor {
public:
    Reading read() override { return {}; }

private:
    std::string port;
};
