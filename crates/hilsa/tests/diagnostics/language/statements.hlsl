enum Side { LEFT, RIGHT };

int all_sides(Side side) {
    switch (side) {
        case LEFT: return 1;
        case RIGHT: return 2;
    }
}

int endless() {
    while (true) {}
}

int sometimes(bool flag) {
    if (flag) return 1;
} // error: can reach its end without returning a value

[numthreads(1, 1, 1)]
void main(uint id : SV_GroupIndex) {
    switch (id) {
        case 1:
        case 2 - 1: // error: `case 1` appears twice
        case id:    // error: must be a constant
            continue; // error: outside any loop
    }
    break;    // error: outside any loop or `switch`
    return 1; // error: cannot return a value
}
