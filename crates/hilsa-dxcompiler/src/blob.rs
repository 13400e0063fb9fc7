//! Blobs: ours, and reading those of the caller.

use std::ffi::c_void;
use std::{ptr, slice};

use encoding_rs::Encoding;
use widestring::{U32Str, WideChar, WideString};

use crate::abi::{Bool, Out};
use crate::com::{Class, Guid, HResult, Interface, Lent, Result, This, Unknown, call, methods};

const BLOB: Guid = Guid::new(0x8ba5fb08_5195_40e2_ac58_0d989c3a0102);
const ENCODING: Guid = Guid::new(0x7241d424_2646_4191_97c0_98e96e42fc68);
const UTF8_TEXT: Guid = Guid::new(0x3da636c9_ba71_4024_a301_30cbf125305b);
const WIDE_TEXT: Guid = Guid::new(0xa3f84eab_0faa_497e_a39c_ee6ed60b2d84);

const UNKNOWN_CODE_PAGE: u32 = 0;
const UTF8: u32 = 65001;
const UTF16: u32 = 1200;
const UTF32: u32 = 12000;
const WIDE: u32 = if size_of::<WideChar>() == 2 { UTF16 } else { UTF32 };

pub struct Blob {
    bytes: *const [u8],
    code_page: u32,
    /// Whatever keeps `bytes` alive.
    _owner: Box<dyn Send + Sync>,
}

// SAFETY: a blob never changes its bytes.
unsafe impl Send for Blob {}
// SAFETY: as above.
unsafe impl Sync for Blob {}

impl Blob {
    /// The copy is aligned for any scalar, since callers read SPIR-V and wide text from it in place.
    pub fn copy(bytes: &[u8], code_page: u32) -> Unknown {
        let word = |chunk: &[u8]| u64::from_ne_bytes(std::array::from_fn(|at| chunk.get(at).copied().unwrap_or(0)));
        let words: Vec<u64> = bytes.chunks(8).map(word).collect();
        let bytes = ptr::slice_from_raw_parts(words.as_ptr().cast(), bytes.len());
        Unknown::new(Self { bytes, code_page, _owner: Box::new(words) })
    }

    pub fn binary(bytes: &[u8]) -> Unknown {
        Self::copy(bytes, UNKNOWN_CODE_PAGE)
    }

    pub fn utf8(text: &str) -> Unknown {
        Self::text(text.as_bytes(), UTF8)
    }

    pub fn wide(text: &str) -> Unknown {
        let units = WideString::from_str(text).into_vec();
        Self::text(&units.into_iter().flat_map(WideChar::to_ne_bytes).collect::<Vec<_>>(), WIDE)
    }

    /// Adds a zero, unless the text is empty: hosts take a blob's size or address to say whether there are errors.
    fn text(bytes: &[u8], code_page: u32) -> Unknown {
        Self::copy(&[bytes, if bytes.is_empty() { &[] } else { terminator(code_page) }].concat(), code_page)
    }

    /// A copy of the caller's memory. Text comes to end with a zero.
    pub fn copy_of_callers(bytes: &[u8], code_page: u32) -> Unknown {
        let bytes = trim(bytes, code_page);
        let needs_zero = [UTF8, WIDE].contains(&code_page) && !bytes.ends_with(terminator(code_page));
        if needs_zero { Self::text(bytes, code_page) } else { Self::copy(bytes, code_page) }
    }

    /// A view of the caller's memory, which the caller keeps alive for as long as the blob.
    pub fn pinned(bytes: &[u8], code_page: u32) -> Unknown {
        Unknown::new(Self { bytes: trim(bytes, code_page), code_page, _owner: Box::new(()) })
    }

    fn bytes(&self) -> &[u8] {
        // SAFETY: the owner or the caller keeps them alive.
        unsafe { &*self.bytes }
    }
}

/// As in DXC, a blob of UTF-8 starts after any byte-order mark, and one of an empty string has no size.
fn trim(bytes: &[u8], code_page: u32) -> &[u8] {
    let bytes = bytes.strip_prefix("\u{FEFF}".as_bytes()).filter(|_| code_page == UTF8).unwrap_or(bytes);
    if [UTF8, WIDE].contains(&code_page) && bytes == terminator(code_page) { &[] } else { bytes }
}

/// One unit of text, which is zero.
fn terminator(code_page: u32) -> &'static [u8] {
    if code_page == WIDE { &[0; size_of::<WideChar>()] } else { &[0] }
}

impl Class for Blob {
    const INTERFACES: &[Interface] = &[Interface {
        ids: &[BLOB, ENCODING, UTF8_TEXT, WIDE_TEXT],
        methods: methods![Self: pointer, size, encoding, string_pointer, string_length],
    }];

    fn offers(&self, id: Guid) -> bool {
        let is_terminated = self.bytes.is_empty() || self.bytes().ends_with(terminator(self.code_page));
        match id {
            UTF8_TEXT => self.code_page == UTF8 && is_terminated,
            WIDE_TEXT => self.code_page == WIDE && is_terminated,
            _ => true,
        }
    }
}

extern "system" fn pointer(this: &This<Blob>) -> *const c_void {
    if this.bytes.is_empty() { ptr::null() } else { this.bytes.cast() }
}

extern "system" fn string_pointer(this: &This<Blob>) -> *const c_void {
    const EMPTY: &WideChar = &0;
    if this.bytes.is_empty() { ptr::from_ref(EMPTY).cast() } else { this.bytes.cast() }
}

extern "system" fn size(this: &This<Blob>) -> usize {
    this.bytes.len()
}

extern "system" fn encoding(this: &This<Blob>, mut is_known: Out<Bool>, code_page: Out<u32>) -> HResult {
    is_known.set((this.code_page != UNKNOWN_CODE_PAGE).into());
    code_page.give(|| Ok(this.code_page))
}

extern "system" fn string_length(this: &This<Blob>) -> usize {
    (this.bytes.len() / terminator(this.code_page).len()).saturating_sub(1)
}

/// A reference to any `IDxcBlob`.
pub struct AnyBlob(Unknown);

/// An `IDxcBlob` as an argument.
#[repr(transparent)]
pub struct BlobArgument(Option<Lent>);

impl BlobArgument {
    pub fn get(&self) -> Result<AnyBlob> {
        self.0.as_ref().map(|blob| AnyBlob(blob.share())).ok_or(HResult::POINTER)
    }

    /// The same, for the methods that give another status for null.
    pub fn required(&self) -> Result<AnyBlob> {
        self.get().map_err(|_| HResult::INVALID_ARGUMENT)
    }
}

impl AnyBlob {
    /// # Safety
    ///
    /// The object must be an `IDxcBlob`.
    pub unsafe fn new(blob: Unknown) -> Self {
        Self(blob)
    }

    pub fn binary(bytes: &[u8]) -> Self {
        Self(Blob::binary(bytes))
    }

    pub fn bytes(&self) -> &[u8] {
        // SAFETY: these are `GetBufferPointer` and `GetBufferSize`, whose answer holds while the blob lives.
        unsafe {
            let (start, length) = (call!(self.0, 3, () -> *const u8), call!(self.0, 4, () -> usize));
            if start.is_null() { &[] } else { slice::from_raw_parts(start, length) }
        }
    }

    pub fn code_page(&self) -> u32 {
        // Wide enough for a `BOOL` of either size, since hosts' own headers differ from DXC's in that.
        let (mut is_known, mut code_page) = (0, UNKNOWN_CODE_PAGE);
        if let Ok(encoded) = self.0.query(&ENCODING) {
            // SAFETY: this is `GetEncoding`.
            unsafe { call!(encoded, 5, (&mut is_known => &mut u32, &mut code_page => &mut u32) -> HResult) };
        }
        if is_known == 0 { UNKNOWN_CODE_PAGE } else { code_page }
    }

    /// A view of some of the bytes, which keeps this blob alive.
    pub fn slice(&self, range: std::ops::Range<usize>) -> Option<Unknown> {
        let bytes = self.bytes().get(range)?;
        Some(Unknown::new(Blob { bytes, code_page: self.code_page(), _owner: Box::new(self.0.share()) }))
    }

    pub fn share(&self) -> Unknown {
        self.0.share()
    }

    pub fn text(&self) -> Result<String> {
        let is_known = matches!(self.code_page(), UNKNOWN_CODE_PAGE | UTF32) || encoding_of(self.code_page()).is_some();
        let can_decode = is_known || self.bytes().is_ascii();
        can_decode.then(|| self.source("".as_ref()).text().into()).ok_or(HResult::ENCODING_FAILED)
    }

    pub fn source(&self, path: &std::path::Path) -> hilsa::SourceFile {
        source(path, self.bytes(), self.code_page())
    }
}

fn encoding_of(code_page: u32) -> Option<&'static Encoding> {
    codepage::to_encoding_no_replacement(code_page.try_into().ok()?)
}

/// Decodes text. With no code page given, it is read as a file on disk is.
pub fn source(path: &std::path::Path, bytes: &[u8], code_page: u32) -> hilsa::SourceFile {
    let bytes = match encoding_of(code_page) {
        Some(encoding) if code_page != UTF8 => encoding.decode(bytes).0.into_owned().into_bytes(),
        _ if code_page == UTF32 => {
            let units: Vec<_> = bytes.as_chunks().0.iter().map(|&unit| u32::from_le_bytes(unit)).collect();
            U32Str::from_slice(&units).to_string_lossy().into_bytes()
        }
        _ => bytes.into(),
    };
    let identity = hilsa::normalize(path);
    let file = hilsa::SourceFile::new(identity.clone(), bytes);
    // Callers often count the zero that ends a C string.
    if file.text().ends_with('\0') {
        hilsa::SourceFile::new(identity, file.text().trim_end_matches('\0').into())
    } else {
        file
    }
}
