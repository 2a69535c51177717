#pragma once

// The elementary functions of formulas, by exactly rounded operations alone. Those of the standard library differ in
// the last bit from one system to the next, and a rule's result decides a run. Angles are in radians.

namespace mulli::portable {

double sin(double x);
double cos(double x);
double tan(double x);
double asin(double x);
double acos(double x);
double atan2(double y, double x);
double exp(double x);
double log(double x);
double pow(double base, double exponent);

}  // namespace mulli::portable
