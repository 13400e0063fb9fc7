// TARGET: dxil
// ARGS: -T lib_6_3
struct Grid { float cells[2][3]; };
void fill(inout float cells[2][3], inout Grid grid);

export float sum(int row) {
    float cells[2][3]; // error: an array of arrays can be handed to an imported function only within a struct
    Grid grid;
    fill(cells, grid);
    return cells[row][1] + grid.cells[row][1];
}
