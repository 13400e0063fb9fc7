// TARGET: dxil
// ARGS: -T ps_6_0
void main(
    min16uint front : SV_IsFrontFace, // error: `SV_IsFrontFace` must be a `bool`
    min16uint covered : SV_Coverage,
    out min16uint kept : SV_Coverage // error: `SV_Coverage` must be a `uint`
) {
    kept = front & covered;
}
