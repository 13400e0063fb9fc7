//! The parser, with an oracle that goes by spelling.

use expect_test::{Expect, expect};
use hilsa_core::{Dialect, LanguageVersion};

use super::dump::Dump;
use crate::ast::Ast;
use crate::testing::{DIALECT, Files};
use crate::{Item, NameKind, NameOracle, Options, Parser, Symbol, Symbols, limits};

struct BySpelling;

impl NameOracle for BySpelling {
    fn classify(&mut self, symbols: &Symbols, _: bool, path: &[Symbol]) -> NameKind {
        match path.iter().map(|&symbol| &symbols[symbol]).collect::<Vec<_>>()[..] {
            ["int" | "float" | "float4" | "S"] | ["ns" | "Base", "Inner"] => NameKind::Type,
            ["vector" | "Box"] => NameKind::TypeTemplate,
            ["generic"] => NameKind::ValueTemplate,
            ["a" | "b" | "c" | "d"] | ["Box", "size"] => NameKind::Value,
            _ => NameKind::Unknown,
        }
    }
}

fn parse(source: &str, version: LanguageVersion) -> String {
    Files(&[("a", source)]).run(&Options::default(), Dialect { version, ..DIALECT }, |preprocessor, diagnostics| {
        let (mut ast, mut parser, mut text) = (Ast::default(), Parser::new(preprocessor), String::new());
        while let Some(item) = parser.next_item(&mut ast, &mut BySpelling, diagnostics) {
            text += &match item {
                Item::Decl(decl) => decl.dump(&ast),
                Item::OpenNamespace { name, .. } => format!("namespace {}", &ast[name.symbol]),
                Item::OpenBuffer(head) => format!("buffer {} {}", &ast[head.name.symbol], head.annotations.dump(&ast)),
                Item::CloseNamespace | Item::CloseBuffer => "end".into(),
            };
            text.push('\n');
        }
        text
    })
}

fn check(source: &str, expected: Expect) {
    expected.assert_eq(&parse(source, LanguageVersion::V2021));
}

/// Each line of `lines` is the body of a function.
fn check_bodies(lines: &str, expected: Expect) {
    let source: String = lines.lines().map(|line| format!("void f() {{ {line} }}\n")).collect();
    expected.assert_eq(&parse(&source, LanguageVersion::V2021).replace("fn f() -> void ", ""));
}

#[test]
fn precedence_and_chains() {
    let lines = "a * b + c * d - 1 << 2;
        a || b && c | d ^ a & b == c < d;
        a = b += c ? d : a ? b : c, d;
        -a++ * ~!b[1].x(2, 3);
        1.xxx + 2.0.xx + 3..x;
        sizeof(float4) + sizeof(a) + sizeof a * sizeof(a)[0];";
    check_bodies(
        lines,
        expect![[r#"
        {(a * b + (c * d) - 1 << 2)}
        {(a || (b && (c | (d ^ (a & (b == (c < d)))))))}
        {((a = (b += (c ? d : (a ? b : c)))) , d)}
        {(Neg(PostIncrement(a)) * BitNot(Not(b[1].x(2, 3))))}
        {(1.xxx + 2.0.xx + 3.0.x)}
        {(sizeof(type float4) + sizeof(a) + (sizeof(a) * sizeof(a[0])))}
    "#]],
    );
}

#[test]
fn casts_depend_on_what_a_name_means() {
    let lines = "(S)-a; (b)-a; (S)(a); (b)(a); (S(a));
        (const float4[2])a; (unsigned int)a; (ns::Inner)+a; (Box<int>::size)+a; (unknown)a;
        int S; (S)-a;
        { typedef int b; (b)-a; } (b)-a;
        using namespace ns; (Inner)-a;";
    check_bodies(
        lines,
        expect![[r#"
        {cast<S>(Neg(a)), (b - a), cast<S>(a), b(a), S(a)}
        {cast<[2]const float4>(a), cast<unsigned int>(a), cast<ns::Inner>(Plus(a)), (Box<type int>::size + a), cast<unknown>(a)}
        {S: int, (S - a)}
        {{type b = int, cast<b>(Neg(a))}, (b - a)}
        {using ns::*, cast<Inner>(Neg(a))}
    "#]],
    );
}

#[test]
fn angle_brackets_depend_on_what_a_name_means() {
    let lines = "a < b > (c); generic < b > (c); Box < b > c;
        generic<int, a + 1, (a > b), a < b, 8 >> 1, Box<S[2]> >();
        g(a.x < b, c > (d)); a.Load<S>(0); a.template get<1>(); a.get<float>();
        vector<float, 2>(1, 2).x + unsigned(a); typename Box<S>::type(a); decltype(a)::value; decltype(a) b;";
    check_bodies(
        lines,
        expect![[r#"
        {(a < b > c), generic<b>(c), c: Box<b>}
        {generic<type int, (a + 1), (a > b), (a < b), (8 >> 1), type Box<type [2]S>>()}
        {g((a.x < b), (c > d)), a.Load<type S>(0), a.get<1>(), a.get<type float>()}
        {(vector<type float, 2>(1, 2).x + new unsigned int(a)), new Box<type S>::type(a), decltype(a)::value, b: decltype(a)}
    "#]],
    );
}

#[test]
fn statements() {
    let lines = "[branch] if (a) b; else [flatten] if (c) d; else if (int n = a) ; else { discard; }
        if (a) if (b) c; else d;
        [unroll(2)] for (int i = 0, j; i < 2; ++i) continue; for (;;) break;
        do a; while (b); while (a) return b;
        switch (a) { case 1: case 2: a; default: break; }
        precise float sample = 1; sample = 2; static const S s[2][3] = { {1}, 2, };";
    check_bodies(
        lines,
        expect![[r#"
        {[branch] if([branch] a => b, [flatten] c => d, n: int = a => Empty; {Discard})}
        {if(a => if(b => c; d); )}
        {[unroll(2)] for(i: int = 0, j: int; (i < 2); PreIncrement(i); Continue), for(; ; ; Break)}
        {do(a; b), while(a; return(b))}
        {switch(a; case 1, case 2, a, Default, Break)}
        {precise sample: float = 1, (sample = 2), static s: [2][3]const S = {{1}, 2}}
    "#]],
    );
}

#[test]
fn declarations() {
    let source = r#"[[vk::binding(1, 2)]] Box<S> t[] : register(ps, T3[1], space2) : register(space1), u;
        namespace n::m { cbuffer B : register(b1) { row_major float4 v : packoffset(c2.g); } }
        struct [raypayload] P : S { int x : read(caller, miss) : write(caller); int y : 3, : 0; } p;
        typedef struct { int x; } A, B[2]; typedef struct New N; typedef struct S Old;
        const typedef int I; int (f)(int (x) < int y = 1; >) { int (z) = x; [] [[other::thing(a b (c))]] a(z); }
        enum class E : int { X, Y = X + 1, };
        [numthreads(1, 2, 3)] [RootSignature("a" "b")] float4 main(in out nointerpolation S s : POS = 1, int) : SV_Target;
        void mesh(out indices int i[2], in payload payload payload);
        __hlsl_resource_t [[hlsl::contained_type(vector<int, 2>)]] [[hlsl::is_rov]] h;
        #pragma pack_matrix(row_major)
        using M = S;
        _Static_assert(__builtin_hlsl_is_intangible(S[1]), "why");"#;
    check(
        source,
        expect![[r#"
            [vk::binding(1, 2)] t: []Box<type S> : register(ps Some(('t', 3)) Some(2)), register(None Some(1))
            [vk::binding(1, 2)] u: Box<type S>
            namespace n
            namespace m
            buffer B register(Some(('b', 1)) None)
            v: row_major float4 : PackOffset { row: 2, component: Some(1) }
            end
            end
            end
            [raypayload] struct P(S) {x: int : access(false 2), access(true 1), y: int bits 3, : int bits 0}
            p: struct P
            struct () {x: int}
            type A = struct 
            type B = [2]struct 
            struct New() {}
            type N = struct New
            type Old = struct S
            type I = const int
            fn f(x: int) -> int {z: int = x, [other::thing] a(z)}
            enum E(int) {X, Y = (X + 1)}
            [numthreads(1, 2, 3), RootSignature("ab")] fn main(in out nointerpolation s: S : POS = 1, : int) -> float4 : SV_Target
            fn mesh(out indices i: [2]int, in payload payload: payload) -> void
            h: __hlsl_resource_t [[hlsl::contained_type(type vector<type int, 2>), hlsl::is_rov]]
            type M = S@Row
            assert(IsIntangible([1]S@Row@Row), why)
            a:5:46: warning: an annotation in `< >` is effect syntax, and is ignored [-Weffects-syntax]
        "#]],
    );
}

#[test]
fn templates_and_members() {
    let source = "template <typename T = int, int N = (1 > 2), template <class> class C, typename T::size M> struct W;
        template <typename T> struct W<T, 0> : Base {
            int early() { return (Late)-later<1>(T::value < 2) + (Inner)-1; }
            typedef T Late;
            template <int K> int later(T t) const { return K < t; }
            bool operator<(W w); T operator()(); T operator[](int);
        };
        template <typename T> template <> int Box<T>::get<1>() { return typename T::template At<0>::type(1); }
        template <typename T> static const bool flag<Box<T> > = true;";
    check(
        source,
        expect![[r#"
        template<type T = int, N: int = (1 > 2), template<type > C, M: T::size> struct W() {}
        template<type T> struct W<type T, 0>(Base) {fn early() -> int {return((cast<Late>(Neg(later<1>((T::value < 2)))) + cast<Inner>(Neg(1))))}, type Late = T, template<K: int> fn later(t: T) -> int {return((K < t))}, fn operator<(w: W) -> bool, fn operator()() -> T, fn operator[](: int) -> T}
        template<type T> template<> fn Box<type T>::get<1>() -> int {return(new T::At<0>::type(1))}
        template<type T> static flag<type Box<type T>>: const bool = Bool(true)
    "#]],
    );
}

#[test]
fn versions() {
    let source = "Box<Box<int>> b;\ntemplate <int N> struct T { int x : 1; };\nenum E {};";
    let texts = [LanguageVersion::V2016, LanguageVersion::V2021, LanguageVersion::V202x].map(|it| parse(source, it));
    let errors = texts.map(|text| text.lines().filter(|line| line.contains("error")).collect::<Vec<_>>().join("\n"));
    expect![[r#"
        a:1:12: error: `>>` cannot close template arguments
        a:2:1: error: templates are not available before HLSL 2021
        a:2:35: error: bit-fields are not available before HLSL 2021
        a:3:1: error: enums are not available before HLSL 2017
        --
        a:1:12: error: `>>` cannot close template arguments
        --
    "#]]
    .assert_eq(&errors.join("\n--\n"));
}

#[test]
fn effects_are_passed_over() {
    let source = "S s : register(s0) < int x = 1 > 2; > = sampler_state { Filter = Linear; }, t { a = b; };
        BlendState blend { a = b; };
        technique10 T { pass P { SetPixelShader(0); } }";
    check(
        source,
        expect![[r#"
        s: S : register(Some(('s', 0)) None)
        t: S
        a:1:20: warning: an annotation in `< >` is effect syntax, and is ignored [-Weffects-syntax]
        a:1:55: warning: a state block (an initialiser needs `=`) is effect syntax, and is ignored [-Weffects-syntax]
        a:1:79: warning: a state block (an initialiser needs `=`) is effect syntax, and is ignored [-Weffects-syntax]
        a:2:9: warning: a `BlendState` object is effect syntax, and is ignored [-Weffects-syntax]
        a:2:26: warning: a state block (an initialiser needs `=`) is effect syntax, and is ignored [-Weffects-syntax]
        a:3:9: warning: a technique is effect syntax, and is ignored [-Weffects-syntax]
    "#]],
    );
}

#[test]
fn code_that_is_being_typed_loses_no_declaration() {
    let source = "void f() {
            int x = a.
            int y = a(b,
            int z = 1 +
            if (a[b
            { c; }
        [d] void g() {
            int u v;
        cbuffer B { int w; }
        struct T { void h() { a; }";
    check(
        source,
        expect![[r#"
        fn f() -> void {x: int = incomplete(a), y: int = a(b, Error, Error), z: int = (1 + Error), if(a[b] => {c}; ), Error}
        [d] fn g() -> void {u: int, Error}
        buffer B 
        w: int
        end
        struct T() {fn h() -> void {a}}
        a:3:13: error: expected the name of a member, found `int`
        a:4:13: error: expected an expression, found `int`
        a:5:13: error: expected an expression, found the keyword `if`
        a:6:13: error: expected `]`, found `{`
        a:7:18: error: expected `}` before this declaration
        a:8:19: error: expected `;`, found `v`
        a:9:9: error: expected `}` before this declaration
        a:10:34: error: expected `}`, found the end of the file
    "#]],
    );
}

#[test]
fn a_parameter_declares_the_struct_that_it_is_first_to_name() {
    check(
        "void f(in struct New n, struct S s);",
        expect![[r#"
        struct New() {}
        fn f(in n: struct New, s: struct S) -> void
    "#]],
    );
}

#[test]
fn each_mistake_is_one_error() {
    let source = "int a = 1 +;
        int b
        struct T { public: int x = 1; T(); int y; }
        void f(int& r) { a; }
        void g() {
            if (a b) { c; } else { d; }
            for (int i = 0; i < ; ++i) a;
            int list[] = { 1, @, 2 };
            goto end;
            a
        }
        S s : register(q0), line;
        }
        namespace open { void h() {";
    check(
        source,
        expect![[r#"
            a: int = (1 + Error)
            b: int
            struct T() {x: int, y: int}
            fn f(r: int) -> void {a}
            fn g() -> void {Error, {d}, for(i: int = 0; (i < Error); PreIncrement(i); a), list: []int = Error, Error, a}
            s: S
            namespace open
            fn h() -> void {}
            end
            a:1:12: error: expected an expression, found `;`
            a:2:14: error: expected `;`
            a:3:20: error: HLSL has no access specifiers; every member is public
            a:3:36: error: a field cannot have a default value
            a:3:40: error: HLSL has no constructors
            a:3:52: error: expected `;`
            a:4:19: error: HLSL has no references
            a:6:20: error: expected `=`, found `)`
            a:7:33: error: expected an expression, found `;`
            a:8:31: error: unexpected character `@`
            a:9:13: error: `goto` is a reserved word in HLSL
            a:10:14: error: expected `;`
            a:12:24: error: `q0` is no register; one starts with `t`, `u`, `b`, `s`, `c` or `i`
            a:12:29: error: expected a name to declare, found the keyword `line`
            a:13:9: error: expected a declaration, found `}`
            a:14:35: error: expected `}`, found the end of the file
        "#]],
    );
}

#[test]
fn chains_are_flat_and_nesting_is_limited() {
    let count = limits::NESTING as usize + 1;
    let errors = |body: String| {
        let parse = move || parse(&format!("void f() {{ {body} }}"), LanguageVersion::V2021);
        let text = std::thread::Builder::new().stack_size(64 << 20).spawn(parse).unwrap().join().unwrap();
        (text.matches("error").count(), text.contains("nesting exceeds"))
    };
    for link in ["a + ", "a, ", "if (a) b; else ", "case 1: "] {
        assert_eq!(errors(link.repeat(count) + "a;"), (0, false), "{link}");
    }
    for level in ["(", "{", "-", "(S)", "if (a) ", "a ? b : ", "a = ", "a.", "a::", "Box<", "struct T {", "a[", "a("] {
        assert_eq!(errors(level.repeat(2 * count) + "a;"), (1, true), "{level}");
    }
}
