// The linear algebra types need shader model 6.10. For every earlier one this header declares nothing.
#pragma once
