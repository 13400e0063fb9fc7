//! Drops two bodies on the GPU. The shader and the `Body` struct both come from `build.rs`.

mod vulkan;

mod fall {
    pub const SPIRV: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/fall.spv"));
    include!(concat!(env!("OUT_DIR"), "/fall.rs"));
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let start = fall::Body { position: [0.0, 100.0, 0.0], ..Default::default() };
    let mut bodies =
        [fall::Body { seconds: 1.0, ..start }, fall::Body { seconds: 2.0, velocity: [3.0, 0.0, 0.0], ..start }];
    // SAFETY: the shader uses this one buffer, and a `Body` is nothing but numbers.
    unsafe { vulkan::run(fall::SPIRV, fall::BODIES_BINDING, &mut bodies) }?;
    for body in bodies {
        println!("after {} s: {:?}", body.seconds, body.position);
    }
    Ok(())
}
