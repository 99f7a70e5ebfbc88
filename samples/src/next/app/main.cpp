/// \file
/// \brief The program.
#include "station.h"
#include "io/clock.h"

/// Polls for ever.
int main() {
    Station station;
    for (;;) {
        station.poll();
        wait_a_minute();
    }
}
