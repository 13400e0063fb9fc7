// ARGS: -HV 2021
// ARGS: -HV 202x
// A bit-field of an enum has a sign only if the enum has. Beside an `int`, a small enum is one.

enum Wind { North, East, South, West };
enum Slope { Down = -1, Level, Up };
struct Weather { Wind wind : 2; };
struct Road { Slope slope : 2; };

StructuredBuffer<int> In : register(t0);    // in: 3 -1
RWStructuredBuffer<int> Out : register(u0); // out: 3 1 -1 1 -3

[numthreads(1, 1, 1)]
void main() {
    Weather weather = { (Wind)In[0] };
    Road road = { (Slope)In[1] };
    Out[0] = weather.wind;
    Out[1] = weather.wind == West;
    Out[2] = road.slope;
    Out[3] = weather.wind > In[1];
    Out[4] = weather.wind / In[1];
}
