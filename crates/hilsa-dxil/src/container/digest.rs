//! MD5, and the variant of it that signs a container.
//!
//! The two differ only in how the last block is filled. No crate offers MD5's compression function alone.

const INITIAL: [u32; 4] = [0x6745_2301, 0xefcd_ab89, 0x98ba_dcfe, 0x1032_5476];
const BLOCK: usize = 64;

/// The plain MD5 of RFC 1321.
pub fn md5(data: &[u8]) -> [u8; 16] {
    finish(data, |rest, tail| {
        let end = if rest.len() < BLOCK - 8 { BLOCK } else { 2 * BLOCK };
        tail[..rest.len()].copy_from_slice(rest);
        tail[rest.len()] = 0x80;
        tail[end - 8..end].copy_from_slice(&(data.len() as u64 * 8).to_le_bytes());
        end
    })
}

/// What Direct3D wants in a container's header: the last block starts with the length in bits, and ends with another
/// form of it (microsoft/hlsl-specs, INF-0004).
pub fn signature(data: &[u8]) -> [u8; 16] {
    finish(data, |rest, tail| {
        let (start, end) = if rest.len() < BLOCK - 8 { (4, BLOCK) } else { (0, 2 * BLOCK) };
        let length = data.len() as u32;
        tail[start..][..rest.len()].copy_from_slice(rest);
        tail[start + rest.len()] = 0x80;
        tail[end - BLOCK..][..4].copy_from_slice(&(length << 3).to_le_bytes());
        tail[end - 4..end].copy_from_slice(&(length << 1 | 1).to_le_bytes());
        end
    })
}

/// `pad` makes one or two blocks from what is left after the whole ones, and says how many bytes that is.
fn finish(data: &[u8], pad: impl FnOnce(&[u8], &mut [u8; 2 * BLOCK]) -> usize) -> [u8; 16] {
    let (blocks, rest) = data.as_chunks::<BLOCK>();
    let mut tail = [0; 2 * BLOCK];
    let length = pad(rest, &mut tail);
    let state = blocks.iter().chain(tail[..length].as_chunks().0).fold(INITIAL, compress);
    std::array::from_fn(|at| state[at / 4].to_le_bytes()[at % 4])
}

fn compress(state: [u32; 4], block: &[u8; BLOCK]) -> [u32; 4] {
    let words: [u32; 16] = std::array::from_fn(|at| u32::from_le_bytes(block.as_chunks().0[at]));
    let mut mixed = state;
    round(&mut mixed, 0, [7, 12, 17, 22], |step| words[step], |b, c, d| b & c | !b & d);
    round(&mut mixed, 1, [5, 9, 14, 20], |step| words[(5 * step + 1) % 16], |b, c, d| d & b | !d & c);
    round(&mut mixed, 2, [4, 11, 16, 23], |step| words[(3 * step + 5) % 16], |b, c, d| b ^ c ^ d);
    round(&mut mixed, 3, [6, 10, 15, 21], |step| words[7 * step % 16], |b, c, d| c ^ (b | !d));
    std::array::from_fn(|at| state[at].wrapping_add(mixed[at]))
}

#[inline(always)]
fn round(
    state: &mut [u32; 4],
    number: usize,
    shifts: [u32; 4],
    word: impl Fn(usize) -> u32,
    mix: fn(u32, u32, u32) -> u32,
) {
    // LLVM adds a known constant last, which lengthens the chain that each step waits for by a fifth.
    let sines = std::hint::black_box(&SINES);
    for step in 0..16 {
        let [a, b, c, d] = *state;
        let sum = a.wrapping_add(word(step).wrapping_add(sines[16 * number + step])).wrapping_add(mix(b, c, d));
        *state = [d, b.wrapping_add(sum.rotate_left(shifts[step % 4])), b, c];
    }
}

/// The first 32 bits after the point of `|sin(n + 1)|`.
#[rustfmt::skip]
const SINES: [u32; 64] = [
    0xd76aa478, 0xe8c7b756, 0x242070db, 0xc1bdceee, 0xf57c0faf, 0x4787c62a, 0xa8304613, 0xfd469501,
    0x698098d8, 0x8b44f7af, 0xffff5bb1, 0x895cd7be, 0x6b901122, 0xfd987193, 0xa679438e, 0x49b40821,
    0xf61e2562, 0xc040b340, 0x265e5a51, 0xe9b6c7aa, 0xd62f105d, 0x02441453, 0xd8a1e681, 0xe7d3fbc8,
    0x21e1cde6, 0xc33707d6, 0xf4d50d87, 0x455a14ed, 0xa9e3e905, 0xfcefa3f8, 0x676f02d9, 0x8d2a4c8a,
    0xfffa3942, 0x8771f681, 0x6d9d6122, 0xfde5380c, 0xa4beea44, 0x4bdecfa9, 0xf6bb4b60, 0xbebfbc70,
    0x289b7ec6, 0xeaa127fa, 0xd4ef3085, 0x04881d05, 0xd9d4d039, 0xe6db99e5, 0x1fa27cf8, 0xc4ac5665,
    0xf4292244, 0x432aff97, 0xab9423a7, 0xfc93a039, 0x655b59c3, 0x8f0ccc92, 0xffeff47d, 0x85845dd1,
    0x6fa87e4f, 0xfe2ce6e0, 0xa3014314, 0x4e0811a1, 0xf7537e82, 0xbd3af235, 0x2ad7d2bb, 0xeb86d391,
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn md5_gives_the_digests_of_its_specification() {
        let hex = |text: &str| format!("{:032x}", u128::from_be_bytes(md5(text.as_bytes())));
        assert_eq!(hex(""), "d41d8cd98f00b204e9800998ecf8427e");
        assert_eq!(hex(&"1234567890".repeat(8)), "57edf4a22be3c955ac49da2e2107b67a");
        let needs_a_second_block = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
        assert_eq!(hex(needs_a_second_block), "d174ab98d277d9f5a5611c2c9f419d9f");
    }
}
