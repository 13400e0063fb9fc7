//! The warnings of the resource model and of entry points.

hilsa_core::warnings! {
    LEGACY_REGISTER: "legacy-constant-register-binding", Strict,
        "A constant has a `b` or `i` register, or a `c` register inside a buffer block.";
    UNMATCHED_REGISTER: "legacy-constant-register-binding", Own,
        "A struct instance has a register of a class that none of its members has.";
    REGISTER_CLASS: "register-class", Strict, "A texture has an `s` register, or a sampler a `t` register.";
    REPEATED_REGISTER: "repeated-register", Strict, "A declaration names the same register twice.";
    IGNORED_REGISTER: "ignored-register", Strict, "A variable or field that the host does not bind has a register.";
    OVERLAPPING_REGISTER: "overlapping-register", Own, "Two constants placed with `register(c#)` share bytes.";
    IMPLICIT_BINDING: "hlsl-implicit-binding", OptIn, "A resource has neither a register nor a `vk::binding`.";
    MIXED_PACKOFFSET: "mixed-packoffset", SharedWithDxc, "Only some members of a buffer block have a `packoffset`.";
    DUBIOUS_PACKOFFSET: "dubious-packoffset", Strict,
        "A `packoffset` misaligns a 64-bit value, or makes two members share bytes.";
    LEGACY_LAYOUT: "legacy-layout", Own, "HLSL 202x gives a member of this buffer another offset.";
    LAYOUT_DIFFERS: "layout-differs-from-dxc", ErrorBefore202x,
        "DXC lays this buffer out differently, against the language's rule.";
    CONFLICTING_ATTRIBUTE: "conflicting-attribute", Strict, "A function's declarations disagree about an attribute.";
    REPEATED_ATTRIBUTE: "repeated-attribute", Own, "A function has the same root signature twice.";
    IGNORED_ATTRIBUTE: "ignored-stage-attribute", Own, "An attribute has no effect on this stage or target.";
    UNDEFINED_PRIMITIVE: "undefined-primitive", Own,
        "A geometry or mesh shader has no primitive that the target knows.";
    MISPLACED_THREADS: "misplaced-numthreads", Strict, "In SPIR-V, a stage without thread groups has `numthreads`.";
    UNUSED_THREADS: "unused-numthreads", Strict, "A function that is no entry point has a `numthreads` out of range.";
    OVERRIDDEN_SEMANTIC: "overridden-semantic", Own, "A field's semantic gives way to one on the whole struct.";
    PAYLOAD_USE: "payload-access-shader", SharedWithDxc, "A shader uses a field of its payload in a way that the qualifiers do not grant.";
    THREAD_ID_TYPE: "thread-id-type", QuietBefore202x, "A thread or group id is signed, or has four components.";
}
