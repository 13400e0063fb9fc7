//! WebAssembly cannot switch stacks: calls nest as deeply as the engine allows, and then trap.

use std::cell::RefCell;

pub fn switch<Request, T>(_bytes: usize, work: impl FnOnce(&dyn Fn(Request)) -> T, serve: impl FnMut(Request)) -> T {
    let serve = RefCell::new(serve);
    work(&|request| serve.borrow_mut()(request))
}
