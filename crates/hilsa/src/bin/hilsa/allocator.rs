//! The command's allocator. Small blocks are cut from chunks and kept in lists by size; the system has the rest.
//!
//! A compile makes thousands of small blocks and frees most of them at its end. `malloc` spends a tenth of that time on
//! splitting and joining them.

#![expect(unsafe_code, reason = "an allocator hands out raw memory")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::iter;
use std::ptr::{self, NonNull};
use std::sync::{Mutex, PoisonError};

/// The alignment of small blocks, and the step between their sizes.
const GRANULE: usize = 16;
const CLASSES: usize = 64;
const CHUNK: Layout = Layout::new::<[Block; 2048]>();

/// How many spare blocks a thread takes at a time. If it took all, the next thread would need new ones.
const HANDFUL: usize = 32;

#[global_allocator]
static ALLOCATOR: SizeClasses = SizeClasses;

struct SizeClasses;

/// The start of a free block.
#[repr(align(16))]
struct Block {
    next: Option<NonNull<Block>>,
}

struct List(Cell<Option<NonNull<Block>>>);

/// The blocks that one thread can take without a lock.
struct Heap {
    free: [List; CLASSES],
    /// What is left of the last chunk.
    unused: Cell<NonNull<[Block]>>,
}

/// Lists that threads have given up.
struct Spare([List; CLASSES]);

// SAFETY: a free block belongs to no thread.
unsafe impl Send for Spare {}

static SPARE: Mutex<Spare> = Mutex::new(Spare([const { List::new() }; CLASSES]));

thread_local! {
    static HEAP: Heap = const {
        let unused = Cell::new(NonNull::slice_from_raw_parts(NonNull::dangling(), 0));
        Heap { free: [const { List::new() }; CLASSES], unused }
    };
}

/// The class `n` has blocks of `n + 1` granules.
fn class_of(size: usize, alignment: usize) -> Option<usize> {
    Some(size.wrapping_sub(1) / GRANULE).filter(|&class| class < CLASSES && alignment <= GRANULE)
}

/// Gives up the blocks that this thread has freed. A thread calls it when its work is done.
pub fn share_free_blocks() {
    let spare = SPARE.lock().unwrap_or_else(PoisonError::into_inner);
    HEAP.with(|heap| heap.free.iter().zip(&spare.0).for_each(|(own, spare)| transfer(own, spare, usize::MAX)));
}

fn transfer(from: &List, to: &List, count: usize) {
    // SAFETY: each block is free, and in no list once it is popped.
    iter::from_fn(|| from.pop()).take(count).for_each(|block| unsafe { to.push(block) });
}

impl List {
    const fn new() -> Self {
        Self(Cell::new(None))
    }

    /// # Safety
    ///
    /// The block must be of the list's class, and nothing else may use it.
    unsafe fn push(&self, block: NonNull<Block>) {
        // SAFETY: the caller gives up the block.
        unsafe { block.write(Block { next: self.0.replace(Some(block)) }) };
    }

    fn pop(&self) -> Option<NonNull<Block>> {
        // SAFETY: a listed block starts with the link that `push` wrote.
        let (block, next) = self.0.get().map(|block| (block, unsafe { block.as_ref().next }))?;
        self.0.set(next);
        // The next block was freed long ago, and its link would stall the next call.
        #[cfg(target_arch = "x86_64")]
        // SAFETY: a prefetch of any address is harmless.
        unsafe {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            _mm_prefetch::<_MM_HINT_T0>(next.map_or(ptr::null(), |next| next.as_ptr().cast_const().cast()));
        }
        Some(block)
    }
}

impl Heap {
    #[inline]
    fn take(&self, class: usize) -> Option<NonNull<Block>> {
        if let Some(block) = self.free[class].pop() {
            return Some(block);
        }
        let unused = self.unused.get();
        let Some(left) = unused.len().checked_sub(class + 1) else { return self.refill(class) };
        // SAFETY: the chunk has that many granules left.
        self.unused.set(NonNull::slice_from_raw_parts(unsafe { unused.cast().add(class + 1) }, left));
        Some(unused.cast())
    }

    #[cold]
    fn refill(&self, class: usize) -> Option<NonNull<Block>> {
        transfer(&SPARE.lock().unwrap_or_else(PoisonError::into_inner).0[class], &self.free[class], HANDFUL);
        if self.free[class].0.get().is_none() {
            // SAFETY: a chunk is not empty.
            let chunk = NonNull::new(unsafe { System.alloc(CHUNK) })?;
            self.unused.set(NonNull::slice_from_raw_parts(chunk.cast(), CHUNK.size() / GRANULE));
        }
        self.take(class)
    }
}

// SAFETY: a block is in at most one list, and in none while it is in use. A layout always has the same class.
// The methods are called from thousands of places, so inlining them would only make the program larger.
unsafe impl GlobalAlloc for SizeClasses {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        match class_of(layout.size(), layout.align()) {
            Some(class) => HEAP.with(|heap| heap.take(class)).map_or(ptr::null_mut(), |block| block.as_ptr().cast()),
            // SAFETY: the caller's promises are passed on.
            None => unsafe { System.alloc(layout) },
        }
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: `alloc` gave the block for this layout, and its owner is done with it.
        unsafe {
            match class_of(layout.size(), layout.align()) {
                Some(class) => HEAP.with(|heap| heap.free[class].push(NonNull::new_unchecked(block).cast())),
                None => System.dealloc(block, layout),
            }
        }
    }

    #[inline(never)]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are passed on, and a block has room for its layout.
        unsafe {
            if class_of(layout.size(), layout.align()).is_none() {
                return System.alloc_zeroed(layout);
            }
            NonNull::new(self.alloc(layout))
                .inspect(|block| block.write_bytes(0, layout.size()))
                .map_or(ptr::null_mut(), NonNull::as_ptr)
        }
    }

    #[inline(never)]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller promises that the block has `layout`, and that `size` suits its alignment.
        unsafe {
            match (class_of(layout.size(), layout.align()), class_of(size, layout.align())) {
                (None, None) => System.realloc(block, layout, size),
                (old, new) if old == new => block,
                _ => {
                    let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
                    if !moved.is_null() {
                        moved.copy_from_nonoverlapping(block, size.min(layout.size()));
                        self.dealloc(block, layout);
                    }
                    moved
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::thread;

    use super::*;

    #[test]
    fn blocks_keep_their_contents_as_they_grow_and_shrink() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut blocks = vec![Vec::new(); 64];
        for _ in 0..4000 {
            let (mark, length) = (random.u8(..64), random.usize(..2 * CLASSES * GRANULE));
            let block = &mut blocks[usize::from(mark)];
            assert!(block.iter().all(|&byte| byte == mark));
            assert!(vec![0_u8; length].iter().all(|&byte| byte == 0));
            block.resize(length, mark);
            block.shrink_to_fit();
        }
    }

    #[test]
    fn what_one_thread_frees_serves_the_next() {
        let mut addresses = BTreeSet::new();
        for _ in 0..100 {
            let blocks = thread::spawn(|| vec![Box::new([0_u8; 1000]); 4 * HANDFUL]).join().unwrap();
            addresses.extend(blocks.iter().map(|block| block.as_ptr().addr()));
            drop(blocks);
            share_free_blocks();
        }
        assert!(addresses.len() < 40 * HANDFUL, "{} blocks", addresses.len());
    }
}
