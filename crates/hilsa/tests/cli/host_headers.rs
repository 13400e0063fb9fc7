//! Host headers of several shaders in one program, and the numbers that they export.

use serde_json::{Value, json};

use crate::Project;

/// Builds and runs `main.c` as C and as C++, and `main.rs`. Each asserts what it expects.
fn run_hosts(project: &Project) {
    project.shell("cc -std=c11 -Wall -Wextra -pedantic -Werror main.c -o c; ./c");
    project.shell("c++ -x c++ -std=c++11 -Wall -Wextra -pedantic -Werror main.c -o cpp; ./cpp");
    project.shell("rustc --edition 2024 -D warnings main.rs -o rust; ./rust");
}

#[test]
fn headers_with_prefixes_go_together_and_share_what_is_equal() {
    let shared = "struct Light { float3 colour; float range; }; struct Fog { float density; }; enum Kind { Spot = 2 };";
    let sky = "#include \"shared.h\"\nstatic const uint Tile = 8; float time;
        cbuffer Scene : register(b1) { Light sun; Fog fog; }; [numthreads(Tile, 1, 1)] void main() {}";
    let sea =
        "#include \"shared.h\"\nstatic const uint Tile = 4; int2 waves; StructuredBuffer<Fog> mist : register(t0);
        cbuffer Scene : register(b2) { uint count; Light moon; }; [numthreads(Tile, 1, 1)] void main() {}";
    let c = "#include \"sky.h\"\n#include \"sea.h\"
        int main(void) {
            static Sky_Scene sky; static Sea_Scene sea;
            sky.sun.range = 3; sea.moon = sky.sun;
            Sky_Light *same = &sea.moon;
            Sea_Kind kind = SKY_KIND_SPOT;
            assert(same->range == 3 && kind == 2 && sizeof(Sky_Fog) == 16 && sizeof(Sea_Fog) == 4);
            assert(offsetof(Sky_Globals, time) == 0 && offsetof(Sea_Globals, waves) == 0);
            assert(SKY_SCENE_REGISTER == 1 && SEA_SCENE_REGISTER == 2 && SKY_TILE == 8 && SEA_MAIN_THREADS_X == 4);
        }";
    let rust = "include!(\"sky.rs\"); include!(\"sea.rs\");
        fn main() {
            let kind: Sea_Kind = SKY_KIND_SPOT;
            assert_eq!((kind, size_of::<Sky_Fog>(), size_of::<Sea_Fog>(), SKY_TILE, SEA_TILE), (2, 16, 4, 8, 4));
        }";
    let files = [("shared.h", shared), ("sky.hlsl", sky), ("sea.hlsl", sea), ("main.c", c), ("main.rs", rust)];
    let project = files.into_iter().fold(Project::new(), |project, (name, text)| project.with(name, text));
    for (name, prefix) in [("sky", "Sky"), ("sea", "Sea")] {
        let headers = format!("--host-header {name}.h --host-header {name}.rs");
        project.succeed(&format!("-T cs_6_0 {name}.hlsl {headers} --host-prefix {prefix} --host-constants"));
    }
    run_hosts(&project);
}

const NUMBERS: &str = "
    #include <vk/spirv.h>
    static const int Least = -2147483647 - 1, Back = -3;
    static const int64_t Least64 = -9223372036854775807ll - 1;
    static const uint64_t Greatest64 = 0xFFFFFFFFFFFFFFFFull;
    static const float Pi = 3.14159265, Tiny = 1e-30, Far = 1.#INF, Second = float2(1, 2).y;
    static const double Third = 1.0l / 3;
    static const float16_t Quarter = 0.25;
    static const bool Fancy = true;
    namespace fog { struct Volume { static const uint Steps = 2 * 8; }; enum class Mode : int16_t { Off = -1, Thick }; }
    enum LightKind { LIGHT_KIND_SPOT = 5, Point };
    enum { Nameless = 7 };

    static uint variable = 1;
    static const float3 Up = float3(0, 1, 0);
    float time;
    static const float Late = time;
    template <uint N> struct Twice { static const uint value = 2 * N; enum { Inner = N }; };
    uint f() { static const uint local = Twice<2>::value; enum Local { Hidden }; return local; }";

#[test]
fn numbers_keep_their_values_and_types() {
    let c = "#include \"b.h\"
        int main(void) {
            fog_Mode mode = FOG_MODE_OFF;
            assert(LEAST == INT32_MIN && sizeof(LEAST) == 4 && 1-BACK == 4);
            assert(LEAST64 == INT64_MIN && GREATEST64 == UINT64_MAX);
            assert(PI == 3.14159265f && sizeof(PI) == 4 && TINY == 1e-30f && isinf(FAR_) && SECOND == 2);
            assert(THIRD == 1.0 / 3 && QUARTER == 0.25f && FANCY == 1 && FOG_VOLUME_STEPS == 16);
            assert(mode == -1 && sizeof mode == 2 && FOG_MODE_THICK == 0);
            assert(LIGHT_KIND_SPOT == 5 && LIGHT_KIND_POINT == 6 && NAMELESS == 7);
        }";
    let rust = "include!(\"b.rs\");
        fn main() {
            let mode: fog_Mode = FOG_MODE_OFF;
            assert_eq!((LEAST, BACK, LEAST64, GREATEST64), (i32::MIN, -3, i64::MIN, u64::MAX));
            assert_eq!([PI, TINY, FAR, SECOND, QUARTER], [std::f32::consts::PI, 1e-30, f32::INFINITY, 2.0, 0.25]);
            assert_eq!((THIRD, FANCY, FOG_VOLUME_STEPS, mode), (1.0 / 3.0, 1_u32, 16_u32, -1_i16));
        }";
    let project = Project::new().with("b.hlsl", NUMBERS).with("main.c", c).with("main.rs", rust);
    project.succeed("b.hlsl -spirv -enable-16bit-types --host-header b.h --host-header b.rs --host-constants");
    run_hosts(&project);

    project.succeed("b.hlsl -spirv -enable-16bit-types --host-header b.h");
    assert!(!project.text("b.h").contains("LEAST"));
}

#[test]
fn reflection_lists_only_numbers_with_a_name_outside_functions_and_templates() {
    let run = Project::new().with("b.hlsl", NUMBERS).succeed("b.hlsl -spirv -enable-16bit-types --reflect -");
    let reflection: Value = serde_json::from_str(&run.stdout).unwrap();
    let names =
        |list: &str| Vec::from_iter(reflection[list].as_array().unwrap().iter().flat_map(|it| it["name"].as_str()));
    assert_eq!(
        names("constants").join(" "),
        "Least Back Least64 Greatest64 Pi Tiny Far Second Third Quarter Fancy fog::Volume::Steps Nameless"
    );
    assert_eq!(names("enums"), ["fog::Mode", "LightKind"]);
    assert_eq!(reflection["enums"][0]["enumerators"][0], json!({ "name": "Off", "scalar": "int16_t", "value": -1 }));
}
