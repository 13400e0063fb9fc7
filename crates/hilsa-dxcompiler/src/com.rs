//! The COM object model: identifiers, status codes, tables of methods and reference counts.

use std::ffi::{c_ulong, c_void};
use std::ops::Deref;
use std::panic::{self, AssertUnwindSafe};
use std::ptr::{self, NonNull};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::abi::Out;

#[repr(C)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Guid(u32, u16, u16, [u8; 8]);

impl Guid {
    /// From the digits in the order in which they are usually written.
    pub const fn new(digits: u128) -> Self {
        Self((digits >> 96) as u32, (digits >> 80) as u16, (digits >> 64) as u16, (digits as u64).to_be_bytes())
    }
}

const UNKNOWN: Guid = Guid::new(0x00000000_0000_0000_c000_000000000046);

#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HResult(u32);

impl HResult {
    pub const OK: Self = Self(0);
    pub const FALSE: Self = Self(1);
    pub const BOUNDS: Self = Self(0x8000_000B);
    pub const NOT_IMPLEMENTED: Self = Self(0x8000_4001);
    pub const NO_INTERFACE: Self = Self(0x8000_4002);
    pub const POINTER: Self = Self(0x8000_4003);
    pub const FAIL: Self = Self(0x8000_4005);
    pub const CLASS_NOT_REGISTERED: Self = Self(0x8004_0154);
    pub const FILE_NOT_FOUND: Self = Self(0x8007_0002);
    pub const OUT_OF_MEMORY: Self = Self(0x8007_000E);
    pub const INVALID_ARGUMENT: Self = Self(0x8007_0057);
    #[cfg(not(unix))]
    pub const NOT_FOUND: Self = Self(0x8007_0490);
    /// Away from Windows, DXC's header makes `ERROR_NOT_FOUND` an `errno`.
    #[cfg(unix)]
    pub const NOT_FOUND: Self = Self(0x8007_0000 | libc::ENOTSUP as u32);
    pub const INVALID_STATE: Self = Self(0x8007_139F);
    pub const VERIFICATION_FAILED: Self = Self(0x80AA_0009);
    pub const ENCODING_FAILED: Self = Self(0x80AA_000C);
    pub const CONTAINER_INVALID: Self = Self(0x80AA_000D);
    pub const DUPLICATE_PART: Self = Self(0x80AA_0011);
    pub const MISSING_PART: Self = Self(0x80AA_0012);
    pub const INCORRECT_ROOT_SIGNATURE: Self = Self(0x80AA_0014);
    pub const INTERNAL_ERROR: Self = Self(0x80AA_0018);

    pub fn ok(self) -> Result {
        if (self.0 as i32) < 0 { Err(self) } else { Ok(()) }
    }
}

pub type Result<T = ()> = std::result::Result<T, HResult>;

/// Runs the body of a method, so that no panic reaches the caller.
pub fn guard(body: impl FnOnce() -> Result) -> HResult {
    panic::catch_unwind(AssertUnwindSafe(body))
        .map_or(HResult::INTERNAL_ERROR, |result| result.err().unwrap_or(HResult::OK))
}

/// A panic has already been reported by the method that it ended, and does not spoil the object.
pub fn lock<T>(state: &Mutex<T>) -> MutexGuard<'_, T> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The address of an `extern "system"` function, as a table of methods holds it.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Method(pub *const ());

// SAFETY: it points to code.
unsafe impl Sync for Method {}

/// A table of methods. With a class before them, it starts with that class's `IUnknown`.
macro_rules! methods {
    ($class:ty: $($method:expr),* $(,)?) => {
        methods![
            $crate::com::query_interface::<$class>,
            $crate::com::add_reference::<$class>,
            $crate::com::release::<$class>,
            $($method),*
        ]
    };
    ($($method:expr),* $(,)?) => {
        &[$($crate::com::Method($method as *const ())),*]
    };
}
pub(crate) use methods;

/// One table of methods, with the interface that it is and all that this inherits from.
pub struct Interface {
    pub ids: &'static [Guid],
    pub methods: &'static [Method],
}

pub trait Class: Sized + Send + Sync + 'static {
    const INTERFACES: &'static [Interface];

    /// Whether this object offers an interface of its class.
    fn offers(&self, _id: Guid) -> bool {
        true
    }
}

/// What an interface pointer points to: the `this` of a method.
#[repr(C)]
pub struct This<T> {
    methods: *const Method,
    object: *mut Object<T>,
}

struct Object<T> {
    /// One for each interface of the class.
    faces: Box<[This<T>]>,
    references: AtomicU32,
    value: T,
}

impl<T> This<T> {
    fn object(&self) -> &Object<T> {
        // SAFETY: a face lives exactly as long as its object.
        unsafe { &*self.object }
    }

    /// A new reference to this interface.
    pub fn share(&self) -> Unknown {
        self.object().references.fetch_add(1, Ordering::Relaxed);
        Unknown(NonNull::from(self).cast())
    }
}

impl<T> Deref for This<T> {
    type Target = T;
    fn deref(&self) -> &T {
        &self.object().value
    }
}

pub extern "system" fn query_interface<T: Class>(
    this: &This<T>,
    id: Option<&Guid>,
    out: Out<Option<Unknown>>,
) -> HResult {
    out.give_object(|| {
        let id = *id.ok_or(HResult::POINTER)?;
        let position = T::INTERFACES.iter().position(|it| id == UNKNOWN || it.ids.contains(&id) && this.offers(id));
        Ok(this.object().faces[position.ok_or(HResult::NO_INTERFACE)?].share())
    })
}

/// A `ULONG` is a C `long`, so outside Windows the caller reads 64 bits.
pub extern "system" fn add_reference<T>(this: &This<T>) -> c_ulong {
    (this.object().references.fetch_add(1, Ordering::Relaxed) + 1) as c_ulong
}

/// # Safety
///
/// The caller gives up a reference that it holds.
pub unsafe extern "system" fn release<T>(this: *const This<T>) -> c_ulong {
    // SAFETY: that reference keeps the object alive until here, and nothing else can reach it once the count is zero.
    unsafe {
        let object = (*this).object;
        let left = (*object).references.fetch_sub(1, Ordering::AcqRel) - 1;
        if left == 0 {
            drop(Box::from_raw(object));
        }
        left as c_ulong
    }
}

/// Any interface pointer, ours or the caller's, with no reference of its own.
#[repr(transparent)]
pub struct Lent(NonNull<*const Method>);

/// Any interface pointer, with a reference that dropping it gives up.
#[repr(transparent)]
pub struct Unknown(NonNull<*const Method>);

// SAFETY: only blobs are kept beyond a call, and DXC lets any thread read and release those.
unsafe impl Send for Unknown {}
// SAFETY: as above.
unsafe impl Sync for Unknown {}

/// Calls the method in a slot of a [`Lent`]'s table. It is `unsafe`: the slot and the types must be the interface's.
macro_rules! call {
    ($object:expr, $slot:expr, ($($argument:expr => $ty:ty),*) -> $result:ty) => {{
        let (this, method) = $object.method($slot);
        std::mem::transmute::<*const (), extern "system" fn(*mut std::ffi::c_void, $($ty),*) -> $result>(method)(this, $($argument),*)
    }};
}
pub(crate) use call;

impl Lent {
    /// # Safety
    ///
    /// The object's table must have this slot.
    pub unsafe fn method(&self, slot: usize) -> (*mut c_void, *const ()) {
        // SAFETY: an interface pointer points to a pointer to its table.
        (self.0.as_ptr().cast(), unsafe { self.0.read().add(slot).read().0 })
    }

    pub fn query(&self, id: &Guid) -> Result<Unknown> {
        let mut found = None;
        // SAFETY: every interface starts with `QueryInterface`.
        unsafe { call!(self, 0, (id => &Guid, &mut found => &mut Option<Unknown>) -> HResult) }.ok()?;
        found.ok_or(HResult::NO_INTERFACE)
    }

    pub fn share(&self) -> Unknown {
        // SAFETY: `AddRef` comes second.
        unsafe { call!(self, 1, () -> c_ulong) };
        Unknown(self.0)
    }
}

impl Unknown {
    /// Makes an object, and returns its first interface.
    pub fn new<T: Class>(value: T) -> Self {
        let object = Box::into_raw(Box::new(Object { faces: Box::default(), references: AtomicU32::new(0), value }));
        let faces =
            T::INTERFACES.iter().map(|interface| This { methods: interface.methods.as_ptr(), object }).collect();
        // SAFETY: the object was just made, and nothing else refers to it yet.
        unsafe {
            (*object).faces = faces;
            (&(*object).faces)[0].share()
        }
    }
}

impl Deref for Unknown {
    type Target = Lent;
    fn deref(&self) -> &Lent {
        // SAFETY: both are transparent wrappers of the same pointer.
        unsafe { &*ptr::from_ref(self).cast() }
    }
}

impl Drop for Unknown {
    fn drop(&mut self) {
        // SAFETY: `Release` comes third, and this is the reference that `self` holds.
        unsafe { call!(self, 2, () -> c_ulong) };
    }
}
