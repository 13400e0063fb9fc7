//! Hashes that stand for their input in the keys of a cache.

use std::io;

use xxhash_rust::xxh3::{Xxh3Default, xxh3_64, xxh3_128};

use crate::Symbols;
use crate::token::{Flags, Token};

/// 128 bits of XXH3. It is the same on every host, and is no defence against a forger.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Digest(pub [u8; 16]);

impl Digest {
    pub fn of(bytes: impl AsRef<[u8]>) -> Self {
        Self(xxh3_128(bytes.as_ref()).to_le_bytes())
    }

    pub fn of_reader(reader: impl io::Read) -> io::Result<Self> {
        let mut hasher = Xxh3Default::new();
        io::copy(&mut io::BufReader::with_capacity(1 << 16, reader), &mut hasher)?;
        Ok(Self(hasher.digest128().to_le_bytes()))
    }

    /// Stands for both, in this order.
    #[must_use]
    pub fn then(self, next: Self) -> Self {
        Self::of([self.0, next.0].as_flattened())
    }

    #[must_use]
    pub fn with(self, bytes: impl AsRef<[u8]>) -> Self {
        self.then(Self::of(bytes))
    }
}

/// Gives each token eight bytes that do not depend on where it stands, nor on how its symbol is numbered.
#[derive(Clone, Default)]
pub(crate) struct Coder {
    /// The hash of each symbol so far.
    spellings: Vec<u64>,
}

impl Coder {
    pub fn codes(
        &mut self,
        tokens: &[Token],
        symbols: &Symbols,
        flags: impl Fn(Flags) -> Flags,
    ) -> impl Iterator<Item = [u8; 8]> {
        /// Odd, so that no two kinds and flags give one product.
        const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;
        self.spellings.extend(symbols.texts_from(self.spellings.len()).map(xxh3_64));
        let spellings = &self.spellings[..];
        tokens.iter().map(move |token| {
            let rest = u64::from(token.kind as u8) | u64::from(flags(token.flags).bits()) << 8;
            (spellings[token.symbol.index()] ^ rest.wrapping_mul(SPREAD)).to_le_bytes()
        })
    }
}
