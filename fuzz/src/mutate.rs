//! Changes a shader so that it often still compiles, which changing bytes seldom does.

use std::ops::Range;

use fastrand::Rng;

const SCALARS: &str =
    "bool int uint float half double int64_t uint64_t int16_t uint16_t float16_t min16float min16int min16uint";
const SHAPES: [&str; 10] = ["", "1", "2", "3", "4", "1x1", "1x3", "3x2", "4x1", "4x4"];
const NUMBERS: &str = "0 1 2 3 -1 33 255 1000 0x80000000 1.5 1e39 (1/0) WaveGetLaneIndex()";
const SUFFIXES: &str = "[0] [2] [] [2][3] [WaveGetLaneIndex()] .x .xx";
/// Words that can stand in for one another.
const FAMILIES: [&str; 7] = [
    "in out inout static const uniform groupshared precise row_major column_major globallycoherent snorm unorm",
    "nointerpolation linear centroid sample noperspective",
    "break continue return discard",
    "Buffer RWBuffer StructuredBuffer RWStructuredBuffer AppendStructuredBuffer ConstantBuffer TextureBuffer",
    "Texture1D Texture2D Texture2DArray Texture2DMS Texture3D TextureCube RWTexture2D RasterizerOrderedTexture2D",
    "abs all any asfloat asuint countbits ddx f32tof16 firstbithigh isnan length normalize sign WaveActiveSum",
    "cross distance dot fmod ldexp max mul pow step WaveReadLaneAt",
];
/// `@` stands for a statement, and `?` for a number.
const WRAPPERS: [&str; 6] = [
    "",
    "if (?) { @ }",
    "for (int i = 0; i < ?; i++) { @ }",
    "[unroll] for (int i = 0; i < 2; i++) { if (?) break; @ }",
    "switch (int(?)) { case 1: @ }",
    "while (true) { @ if (?) break; }",
];

/// Replaces one word, or wraps one statement.
pub fn mutate(source: &str, seed: u32) -> Option<String> {
    let rng = &mut Rng::with_seed(seed.into());
    let (range, replacement) = if rng.u8(..5) == 0 { wrap_line(source, rng)? } else { swap_word(source, rng)? };
    Some([&source[..range.start], &replacement, &source[range.end..]].concat())
}

fn wrap_line(source: &str, rng: &mut Rng) -> Option<(Range<usize>, String)> {
    let line = pick(rng, source.lines().filter(|line| line.ends_with(';')))?;
    let wrapper = rng.choice(WRAPPERS)?.replace('?', pick(rng, NUMBERS.split(' '))?);
    Some((range_of(line, source), wrapper.replace('@', line)))
}

fn swap_word(source: &str, rng: &mut Rng) -> Option<(Range<usize>, String)> {
    let words = || source.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|it| !it.is_empty());
    let word = pick(rng, words())?;
    let is_shaped = |scalar: &&str| word.strip_prefix(scalar).is_some_and(|shape| SHAPES.contains(&shape));
    let replacement = if let Some(scalar) = SCALARS.split(' ').find(is_shaped) {
        let other = pick(rng, SCALARS.split(' '))?;
        if rng.bool() { word.replacen(scalar, other, 1) } else { [scalar, rng.choice(SHAPES)?].concat() }
    } else if let Some(family) = FAMILIES.iter().find(|family| family.split(' ').any(|member| member == word)) {
        pick(rng, family.split(' '))?.into()
    } else if word.starts_with(|letter: char| letter.is_ascii_digit()) {
        pick(rng, NUMBERS.split(' '))?.into()
    } else if rng.bool() {
        [word, pick(rng, SUFFIXES.split(' '))?].concat()
    } else {
        pick(rng, words())?.into()
    };
    Some((range_of(word, source), replacement))
}

fn pick<'a>(rng: &mut Rng, choices: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    rng.choice(choices.collect::<Vec<_>>())
}

fn range_of(part: &str, whole: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    start..start + part.len()
}
