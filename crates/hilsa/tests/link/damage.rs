//! A damaged library gives an error or a shader, never a crash.

use hilsa::Failure;

use crate::{MAKERS, link};

const TRIALS: usize = 120;

#[test]
fn changed_bits_never_crash_the_linker() {
    let cases = [
        ("-T lib_6_6", include_str!("stages.hlsli")),
        ("-T lib_6_6 -DLIBRARY=1", include_str!("shaders/matrices.hlsl")),
        ("-T lib_6_6 -DLIBRARY=1", include_str!("shaders/waves.hlsl")),
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for (maker, (arguments, source)) in MAKERS.into_iter().flat_map(|maker| cases.map(|case| (maker, case))) {
        let mut library = maker.compile(arguments, source);
        // Without a digest, nothing stops the damage at the door.
        library[4..20].fill(0);
        let mut linked = 0;
        for _ in 0..TRIALS {
            let (mut damaged, at) = (library.clone(), random.usize(20..library.len()));
            damaged[at] ^= 1 << random.u8(..8);
            match link("-T lib_6_6", &[damaged]) {
                Ok(_) => linked += 1,
                Err(error) => assert_eq!(error.failure, Failure::Input, "byte {at} from {maker:?}: {error}"),
            }
        }
        assert!(0 < linked && linked < TRIALS, "{linked} linked, so the trials miss the reader or the linker");
    }
}
