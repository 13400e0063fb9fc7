//! A damaged container or program database gives an error or an answer, and never a panic or a large allocation.

#![no_main]

use std::alloc::System;

use cap::Cap;
use hilsa::binary::{self, Edits};
use hilsa_dxil::reflection::{Compilation, Reflection};
use hilsa_dxil::{Container, unwrap_database};

/// Far more than inputs of some tens of kilobytes have any right to.
const MAX_HEAP_BYTES: usize = 128 << 20;

#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, MAX_HEAP_BYTES);

libfuzzer_sys::fuzz_target!(|stored: &[u8]| {
    _ = Compilation::parse(stored);
    _ = binary::open(stored, false);
    let Ok(bytes) = unwrap_database(stored) else { return };
    let Ok(container) = Container::parse_loose(&bytes) else { return };
    _ = (Reflection::of(&container), container.listing(), container.validate(), container.validate_root_signature());

    let edits = Edits { private_data: Some(b"odd".into()), strip_debug: true, ..Edits::default() };
    if let Ok(edited) = edits.apply(&bytes) {
        assert_eq!(binary::private_data(&edited), Ok(&b"odd"[..]));
        assert_eq!(Container::parse(&edited).map(|it| it.is_signed()), Ok(container.is_signed()));
    }
});
