//! An include handler of a host's own, which serves files from a table.

use std::cell::RefCell;
use std::mem::ManuallyDrop;
use std::ptr;

use crate::raw::{Library, Pointer, at, wide_string};

const FAIL: usize = 0x8000_4005;

type Method = extern "system" fn(&Handler, usize, *mut Pointer) -> usize;

#[repr(C)]
pub struct Handler<'a> {
    methods: &'static [Method; 4],
    library: &'a Library,
    /// Each with the end of its path.
    files: &'a [(&'a str, &'a str)],
    /// What it returns for any other file.
    pub status_if_absent: usize,
    pub requests: RefCell<Vec<String>>,
}

impl<'a> Handler<'a> {
    pub fn new(library: &'a Library, files: &'a [(&'a str, &'a str)]) -> Self {
        let methods: &[Method; 4] = &[refuse, refuse, refuse, load];
        Self { methods, library, files, status_if_absent: FAIL, requests: RefCell::default() }
    }

    pub fn pointer(&self) -> Pointer {
        ptr::with_exposed_provenance_mut(at(self))
    }
}

/// Like most hosts' handlers, it has no other interface and no count.
extern "system" fn refuse(_: &Handler, _: usize, _: *mut Pointer) -> usize {
    FAIL
}

extern "system" fn load(this: &Handler, name: usize, out: *mut Pointer) -> usize {
    let name = wide_string(name);
    let file = this.files.iter().find(|file| name.replace('\\', "/").ends_with(file.0));
    this.requests.borrow_mut().push(name);
    let blob = file.map_or(ptr::null_mut(), |file| ManuallyDrop::new(this.library.blob(file.1.as_bytes())).0);
    // SAFETY: the library passes a place for the blob.
    unsafe { out.write(blob) };
    if file.is_some() { 0 } else { this.status_if_absent }
}
