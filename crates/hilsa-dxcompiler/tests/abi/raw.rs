//! A bare client for the newer interfaces. It shares no definition with the library, and works on the real one too.

use std::ffi::c_void;
use std::path::Path;
use std::{ptr, slice};

use widestring::WideCString;

pub type Pointer = *mut c_void;

pub const COMPILER: &str = "73e22d93-e6ce-47f3-b5bf-f0664f39c1b0";
pub const UTILS: &str = "6245d6af-66e0-48fd-80b4-4d271796748c";
pub const I_COMPILER_3: &str = "228b4687-5a6a-4730-900c-9702b2203f54";
pub const I_UTILS: &str = "4605c4cb-2019-492a-ada4-65f20bb7d67f";
pub const I_RESULT: &str = "58346cda-dde7-4497-9461-6f87af5e0659";
pub const I_BLOB: &str = "8ba5fb08-5195-40e2-ac58-0d989c3a0102";
const I_REFLECTION: &str = "5a58797d-a72c-478d-8ba2-efc6b0efe88e";

pub const OBJECT: usize = 1;
pub const ERRORS: usize = 2;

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
    type Method = extern "system" fn(Pointer, usize, usize, usize, usize, usize, usize, usize, usize) -> usize;
    let [a, b, c, d, e, f, g, h] = std::array::from_fn(|index| arguments.get(index).copied().unwrap_or(0));
    // SAFETY: each test passes a live object, one of its slots and that method's arguments.
    unsafe { this.cast::<*const Method>().read().add(slot).read()(this, a, b, c, d, e, f, g, h) }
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
        let strings: Vec<_> = line.split_whitespace().map(WideCString::from_str_truncate).collect();
        let arguments: Vec<_> = strings.iter().map(|string| string.as_ptr()).collect();
        let compiler = self.create(COMPILER, I_COMPILER_3).unwrap();
        let (source, interface) = (buffer(source, code_page), guid(I_RESULT));
        compiler.make(3, &[at(&source), at(arguments.as_ptr()), arguments.len(), at(handler), at(&interface)]).unwrap()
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

    /// An `ID3D12ShaderReflection`.
    pub fn reflect(&self, binary: &[u8]) -> Result<Object, u32> {
        self.utils().make(13, &[at(&buffer(binary, 0)), at(&guid(I_REFLECTION))])
    }
}
