// ARGS: -T lib_6_3 -spirv -fspv-target-env=universal1.5
// SPIRV: LinkageAttributes "gloss" Export

struct Material { float gloss; Texture2D albedo; };

export float gloss(Material material) { return material.gloss; }
