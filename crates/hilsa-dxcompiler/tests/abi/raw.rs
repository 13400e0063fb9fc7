//! A bare client for the newer interfaces. It shares no definition with the library, and works on the real one too.

use std::ffi::{CStr, CString, c_void};
use std::fmt::Debug;
use std::path::Path;
use std::{ptr, slice};

use widestring::{WideCStr, WideCString, WideChar};

pub type Pointer = *mut c_void;

pub const COMPILER: &str = "73e22d93-e6ce-47f3-b5bf-f0664f39c1b0";
pub const UTILS: &str = "6245d6af-66e0-48fd-80b4-4d271796748c";
pub const I_COMPILER_3: &str = "228b4687-5a6a-4730-900c-9702b2203f54";
pub const I_UTILS: &str = "4605c4cb-2019-492a-ada4-65f20bb7d67f";
pub const I_RESULT: &str = "58346cda-dde7-4497-9461-6f87af5e0659";
pub const I_BLOB: &str = "8ba5fb08-5195-40e2-ac58-0d989c3a0102";
pub const I_BLOB_UTF8: &str = "3da636c9-ba71-4024-a301-30cbf125305b";
pub const I_BLOB_WIDE: &str = "a3f84eab-0faa-497e-a39c-ee6ed60b2d84";
pub const I_COMPILER: &str = "8c210bf3-011f-4422-8d70-6f9acb8db617";
pub const I_LIBRARY: &str = "e5204dc7-d18c-4c3c-bdfb-851673980fe7";
pub const I_VERSION_INFO: &str = "b04f5b50-2059-4f12-a8ff-a1e0cde1cc7e";
pub const I_REFLECTION: &str = "5a58797d-a72c-478d-8ba2-efc6b0efe88e";
pub const I_LIBRARY_REFLECTION: &str = "8e349d19-54db-4a56-9dc9-119d87bdb804";
const I_UNKNOWN: &str = "00000000-0000-0000-c000-000000000046";

pub const UTF8: usize = 65001;

pub const OBJECT: usize = 1;
pub const ERRORS: usize = 2;
pub const PDB: usize = 3;
pub const HASH: usize = 4;
pub const HLSL: usize = 6;
pub const REFLECTION: usize = 8;
pub const ROOT_SIGNATURE: usize = 9;

/// Checks that `observe` sees the same of both libraries, and returns that.
#[track_caller]
pub fn as_with_dxc<T: Debug + PartialEq>(observe: impl Fn(&Library) -> T) -> T {
    let (expected, found) = (observe(&Library::real()), observe(&Library::ours()));
    assert!(found == expected, "ours: {found:#?}\nDXC's: {expected:#?}");
    found
}

/// The tag of a container's part, as an argument.
pub fn tag(letters: &str) -> usize {
    u32::from_le_bytes(letters.as_bytes().try_into().unwrap()) as usize
}

/// An array of wide strings.
pub struct Strings {
    _owners: Vec<WideCString>,
    pub addresses: Vec<usize>,
}

impl Strings {
    pub fn new<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let owners: Vec<_> = texts.into_iter().map(WideCString::from_str_truncate).collect();
        Self { addresses: owners.iter().map(|text| at(text.as_ptr())).collect(), _owners: owners }
    }

    /// The array and its length, as two arguments.
    pub fn array(&self) -> [usize; 2] {
        [if self.addresses.is_empty() { 0 } else { at(self.addresses.as_ptr()) }, self.addresses.len()]
    }
}

pub fn wide_string(address: usize) -> String {
    // SAFETY: each test passes a string that a library has just given.
    unsafe { WideCStr::from_ptr_str(ptr::with_exposed_provenance::<WideChar>(address)) }.to_string_lossy()
}

pub fn narrow_string(address: usize) -> Option<CString> {
    // SAFETY: as above.
    (address != 0).then(|| unsafe { CStr::from_ptr(ptr::with_exposed_provenance(address)) }.into())
}

pub fn guid(text: &str) -> [u32; 4] {
    let mut bytes = u128::from_str_radix(&text.replace('-', ""), 16).unwrap().to_be_bytes();
    [0..4, 4..6, 6..8].into_iter().for_each(|number| bytes[number].reverse());
    std::array::from_fn(|word| u32::from_le_bytes(bytes.as_chunks().0[word]))
}

/// The address of an argument.
pub fn at<T>(value: *const T) -> usize {
    value.expose_provenance()
}

/// Calls the method in `slot`. Every argument of these interfaces fits a register, and spare ones do no harm.
pub fn call(this: Pointer, slot: usize, arguments: &[usize]) -> usize {
    type Word = usize;
    type Method = extern "system" fn(Pointer, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word) -> Word;
    let [a, b, c, d, e, f, g, h, i, j] = std::array::from_fn(|index| arguments.get(index).copied().unwrap_or(0));
    // SAFETY: each test passes a live object, one of its slots and that method's arguments.
    unsafe { this.cast::<*const Method>().read().add(slot).read()(this, a, b, c, d, e, f, g, h, i, j) }
}

/// `DxcBuffer`.
pub fn buffer(bytes: &[u8], code_page: usize) -> [usize; 3] {
    [at(bytes.as_ptr()), bytes.len(), code_page]
}

pub struct Object(pub Pointer);

impl Object {
    /// Calls a method whose last argument receives an object.
    pub fn make(&self, slot: usize, arguments: &[usize]) -> Result<Self, u32> {
        let mut out: Pointer = ptr::null_mut();
        let status = call(self.0, slot, &[arguments, &[at(&raw mut out)]].concat()) as u32;
        assert_eq!(status == 0, !out.is_null());
        if status == 0 { Ok(Self(out)) } else { Err(status) }
    }

    pub fn query(&self, interface: &str) -> Result<Self, u32> {
        self.make(0, &[at(&guid(interface))])
    }

    /// Calls a method whose last argument receives a number.
    pub fn number(&self, slot: usize, arguments: &[usize]) -> u32 {
        let mut out = 0_u32;
        assert_eq!(call(self.0, slot, &[arguments, &[at(&raw mut out)]].concat()) as u32, 0);
        out
    }

    pub fn bytes(&self) -> Vec<u8> {
        let (start, size) = (ptr::with_exposed_provenance(call(self.0, 3, &[])), call(self.0, 4, &[]));
        // SAFETY: a blob gives the address and the size of its own bytes.
        if size == 0 { Vec::new() } else { unsafe { slice::from_raw_parts(start, size) }.to_vec() }
    }

    /// Calls a method for its status alone.
    pub fn status(&self, slot: usize, arguments: &[usize]) -> u32 {
        call(self.0, slot, arguments) as u32
    }

    /// The string of an `IDxcBlobWide`.
    pub fn wide_text(&self) -> String {
        wide_string(call(self.0, 6, &[]))
    }

    /// The main output of an `IDxcOperationResult`, or its status and errors.
    pub fn outcome(&self) -> Result<Self, (u32, String)> {
        self.verdict().map(|()| self.make(4, &[]).unwrap())
    }

    pub fn output_or(&self, default: Self) -> Self {
        let mut out: Pointer = ptr::null_mut();
        assert_eq!(self.status(4, &[at(&raw mut out)]), 0);
        if out.is_null() { default } else { Self(out) }
    }

    pub fn verdict(&self) -> Result<(), (u32, String)> {
        match self.number(3, &[]) {
            0 => Ok(()),
            status => Err((status, String::from_utf8_lossy(&self.make(5, &[]).unwrap().bytes()).into())),
        }
    }

    /// An output of an `IDxcResult` that has a name.
    pub fn named_output(&self, kind: usize) -> Option<(String, Vec<u8>)> {
        let mut blob: Pointer = ptr::null_mut();
        let name = self.make(7, &[kind, at(&guid(I_BLOB)), at(&raw mut blob)]).ok()?;
        Some((name.wide_text(), Self(blob).bytes()))
    }

    /// One output of an `IDxcResult`.
    pub fn output(&self, kind: usize) -> Option<Vec<u8>> {
        self.make(7, &[kind, at(&guid(I_BLOB))]).ok().map(|blob| blob.bytes())
    }
}

impl Drop for Object {
    fn drop(&mut self) {
        call(self.0, 2, &[]);
    }
}

pub struct Library(extern "system" fn(&[u32; 4], &[u32; 4], &mut Pointer) -> u32);

impl Library {
    pub fn ours() -> Self {
        Self::open(&crate::our_library())
    }

    pub fn real() -> Self {
        Self::open(&hilsa_testkit::tools::dxc_library())
    }

    fn open(path: &Path) -> Self {
        // SAFETY: both libraries export this function, and neither is ever unloaded.
        unsafe {
            let library =
                libloading::Library::new(path).unwrap_or_else(|error| panic!("{error}; tools/setup installs DXC"));
            Self(*std::mem::ManuallyDrop::new(library).get(b"DxcCreateInstance").unwrap())
        }
    }

    pub fn create(&self, class: &str, interface: &str) -> Result<Object, u32> {
        let mut out = ptr::null_mut();
        match self.0(&guid(class), &guid(interface), &mut out) {
            0 => Ok(Object(out)),
            status => Err(status),
        }
    }

    pub fn utils(&self) -> Object {
        self.create(UTILS, I_UTILS).unwrap()
    }

    /// An `IDxcResult`, with includes from the disk.
    pub fn compile(&self, source: &[u8], code_page: usize, line: &str) -> Object {
        self.compile_with(source, code_page, line, self.default_handler().0)
    }

    pub fn default_handler(&self) -> Object {
        self.utils().make(9, &[]).unwrap()
    }

    pub fn compile_with(&self, source: &[u8], code_page: usize, line: &str, handler: Pointer) -> Object {
        self.compile_words(source, code_page, &line.split_whitespace().collect::<Vec<_>>(), handler)
    }

    pub fn compile_words(&self, source: &[u8], code_page: usize, words: &[&str], handler: Pointer) -> Object {
        let (compiler, words) = (self.create(COMPILER, I_COMPILER_3).unwrap(), Strings::new(words.iter().copied()));
        let (source, [array, count], interface) = (buffer(source, code_page), words.array(), guid(I_RESULT));
        compiler.make(3, &[at(&source), array, count, at(handler), at(&interface)]).unwrap()
    }

    /// The same through `IDxcCompiler`, which takes the source's name, the entry point and the profile apart.
    pub fn compile_blob(&self, source: &str, parts: [&str; 3], line: &str, handler: Pointer) -> Object {
        let source = self.utils().make(4, &[at(source.as_ptr()), source.len(), UTF8]).unwrap();
        let (parts, words) = (Strings::new(parts), Strings::new(line.split_whitespace()));
        let arguments = [&[at(source.0)], &parts.addresses[..], &words.array(), &[0, 0, at(handler)]].concat();
        self.create(COMPILER, I_COMPILER).unwrap().make(3, &arguments).unwrap()
    }

    pub fn blob(&self, bytes: &[u8]) -> Object {
        self.utils().make(6, &[at(bytes.as_ptr()), bytes.len(), 0]).unwrap()
    }

    /// The output of a compile that must succeed.
    pub fn binary(&self, source: &str, line: &str) -> Vec<u8> {
        let result = self.compile(source.as_bytes(), 0, line);
        assert_eq!(result.number(3, &[]), 0, "{line}: {}", String::from_utf8_lossy(&result.output(ERRORS).unwrap()));
        result.output(OBJECT).unwrap()
    }

    /// An `IDxcResult`.
    pub fn disassemble(&self, binary: &[u8]) -> Result<Object, u32> {
        self.create(COMPILER, I_COMPILER_3).unwrap().make(4, &[at(&buffer(binary, 0)), at(&guid(I_RESULT))])
    }

    /// An `ID3D12ShaderReflection` or an `ID3D12LibraryReflection`.
    pub fn reflect(&self, binary: &[u8]) -> Result<Object, u32> {
        self.utils().make(13, &[at(&buffer(binary, 0)), at(&guid(I_UNKNOWN))])
    }
}
