#define GAIN 2u
