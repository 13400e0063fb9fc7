//! Spares a static glibc the search for the program's folder, which it makes at every start for the sake of `dlopen`.

#![expect(unsafe_code, reason = "the linker finds the function by its name")]

/// The build script leads glibc's call here. A null pointer says that the folder is not known yet.
#[unsafe(export_name = "__wrap__dl_get_origin")]
extern "C" fn unknown_origin() -> *const std::ffi::c_char {
    std::ptr::null()
}
