//! Arithmetic, geometry and logic.

use hilsa_core::op::BinaryOp;
use hilsa_core::op::MathOp::{self, *};

use super::vocabulary::*;

const A_B_C: &[Parameter] = &[input("a", T), input("b", T), input("c", T)];

/// A function of each component that gives the type of its arguments.
const fn each(name: &'static str, parameters: &'static [Parameter], op: MathOp) -> Row {
    Row::new(name, parameters, T, Lowering::Math(op))
}

const fn formula(name: &'static str, parameters: &'static [Parameter], result: Pattern, formula: Formula) -> Row {
    Row::new(name, parameters, result, Lowering::Formula(formula))
}

pub(super) const ARITHMETIC: &[Row] = &[
    each("abs", X, Abs).over(Scalars::NUMBER).doc("The magnitude."),
    Row::new("sign", X, shaped(Int), Lowering::Math(Sign)).over(Scalars::NUMBER).doc("-1, 0 or 1."),
    each("min", X_Y, Min).over(Scalars::NUMBER).doc("The lesser value; beside a NaN, the number."),
    each("max", X_Y, Max).over(Scalars::NUMBER).doc("The greater value; beside a NaN, the number."),
    each("clamp", &[input("x", T), input("low", T), input("high", T)], Clamp)
        .over(Scalars::NUMBER)
        .doc("Limits each component to a range."),
    each("saturate", X, Saturate).over(Scalars::FLOATING).doc("Limits each component to the range from 0 to 1."),
    each("mad", A_B_C, Mad).over(Scalars::NUMBER).doc("`a * b + c`, fused or not."),
    each("fma", A_B_C, Fma).over(Scalars::of(&[Double], "`double`").only()).doc("`a * b + c`, rounded once."),
    formula("rcp", X, T, Formula::Reciprocal).over(Scalars::FLOATING).doc("`1 / x`."),
    each("floor", X, Floor).doc("Rounds down."),
    each("ceil", X, Ceil).doc("Rounds up."),
    each("round", X, Round).doc("Rounds to the nearest integer, a half to the even one."),
    each("trunc", X, Trunc).doc("Rounds towards zero."),
    each("frac", X, Frac).doc("`x - floor(x)`."),
    each("fmod", X_Y, Fmod).doc("The remainder of `x / y`, with the sign of `x`."),
    formula("modf", &[input("x", T), output("whole", T)], T, Formula::Modf)
        .doc("Splits into a whole part and the returned fraction, both with the sign of `x`."),
    each("lerp", &[input("from", T), input("to", T), input("s", T)], Lerp).doc("`from + s * (to - from)`."),
    each("step", &[input("edge", T), input("x", T)], Step).doc("0 below the edge, otherwise 1."),
    each("smoothstep", &[input("low", T), input("high", T), input("x", T)], SmoothStep)
        .doc("Rises from 0 to 1 across a range, along a cubic curve."),
];

pub(super) const TRANSCENDENTAL: &[Row] = &[
    each("sqrt", X, Sqrt).doc("The square root."),
    each("rsqrt", X, Rsqrt).doc("`1 / sqrt(x)`."),
    each("pow", X_Y, Pow).doc("`x` to the power `y`. Undefined for a negative `x`, unless `y` is the constant 2."),
    each("exp", X, Exp).doc("e to the power `x`."),
    each("exp2", X, Exp2).doc("2 to the power `x`."),
    each("log", X, Log).doc("The natural logarithm."),
    each("log2", X, Log2).doc("The logarithm to base 2."),
    formula("log10", X, T, Formula::Log10).doc("The logarithm to base 10."),
    formula("ldexp", &[input("x", T), input("exponent", T)], T, Formula::Ldexp).doc("`x * exp2(exponent)`."),
    formula("frexp", &[input("x", T), output("exponent", T)], T, Formula::Frexp)
        .over(Scalars::of(&[Float, Half], "`float`"))
        .doc("Splits into an exponent and the returned mantissa, whose size is from 0.5 to below 1."),
    each("sin", X, Sin).doc("The sine."),
    each("cos", X, Cos).doc("The cosine."),
    each("tan", X, Tan).doc("The tangent."),
    formula("sincos", &[input("x", T), output("sine", T), output("cosine", T)], VOID, Formula::SinCos)
        .doc("The sine and the cosine."),
    each("asin", X, Asin).doc("The arcsine."),
    each("acos", X, Acos).doc("The arccosine."),
    each("atan", X, Atan).doc("The arctangent."),
    each("atan2", &[input("y", T), input("x", T)], Atan2).doc("The angle of the point (`x`, `y`), from -π to π."),
    each("sinh", X, Sinh).doc("The hyperbolic sine."),
    each("cosh", X, Cosh).doc("The hyperbolic cosine."),
    each("tanh", X, Tanh).doc("The hyperbolic tangent."),
    each("degrees", X, Degrees).doc("Converts radians to degrees."),
    each("radians", X, Radians).doc("Converts degrees to radians."),
];

const V: &[Parameter] = &[input("v", T_VECTOR)];
const U_V: &[Parameter] = &[input("u", T_VECTOR), input("v", T_VECTOR)];
const INCIDENT: Parameter = input("incident", T_VECTOR);
const NORMAL: Parameter = input("normal", T_VECTOR);
const LEFT_MATRIX: Parameter = input("a", common(Form::Matrix(R, N)));
const RIGHT_MATRIX: Parameter = input("b", common(Form::Matrix(N, C)));

const fn product(parameters: &'static [Parameter], result: Form, lowering: Lowering) -> Row {
    Row::new("mul", parameters, common(result), lowering).over(Scalars::NUMBER)
}

pub(super) const GEOMETRY: &[Row] = &[
    Row::new("dot", U_V, T_SCALAR, Lowering::Math(Dot))
        .over(Scalars::NUMBER)
        .check(checks::no_double_vectors)
        .doc("The dot product; not of `double` vectors."),
    Row::new(
        "cross",
        &[input("u", common_vector(3)), input("v", common_vector(3))],
        common_vector(3),
        Lowering::Math(Cross),
    )
    .doc("The cross product."),
    Row::new("length", V, T_SCALAR, Lowering::Math(Length)).doc("The length."),
    Row::new("distance", U_V, T_SCALAR, Lowering::Math(Distance)).doc("The distance between two points."),
    Row::new("normalize", V, T_VECTOR, Lowering::Math(Normalize)).doc("The same direction with length 1."),
    Row::new("reflect", &[INCIDENT, NORMAL], T_VECTOR, Lowering::Math(Reflect)).doc("The direction of a mirrored ray."),
    Row::new("refract", &[INCIDENT, NORMAL, input("ratio", T_SCALAR)], T_VECTOR, Lowering::Math(Refract))
        .over(Scalars::of(&[Float, Float16, Min16Float], "`float` or a 16-bit float"))
        .doc("The direction of a refracted ray, or zero if it is wholly reflected."),
    Row::new("faceforward", &[input("v", T_VECTOR), INCIDENT, NORMAL], T_VECTOR, Lowering::Math(FaceForward))
        .doc("`v` if the ray meets the front of the surface, otherwise `-v`."),
    product(&[input("a", T_SCALAR), input("b", T)], Form::Any, Lowering::Binary(BinaryOp::Mul)).doc("Scales `b`."),
    product(&[input("a", T), input("b", T_SCALAR)], Form::Any, Lowering::Binary(BinaryOp::Mul)).doc("Scales `a`."),
    product(U_V, Form::Scalar, Lowering::Math(Dot)).doc("The dot product."),
    product(&[input("a", T_VECTOR), RIGHT_MATRIX], Form::Vector(C), Lowering::Math(MatrixProduct))
        .doc("A row vector times a matrix."),
    product(&[LEFT_MATRIX, input("b", T_VECTOR)], Form::Vector(R), Lowering::Math(MatrixProduct))
        .doc("A matrix times a column vector."),
    product(&[LEFT_MATRIX, RIGHT_MATRIX], Form::Matrix(R, C), Lowering::Math(MatrixProduct)).doc("The matrix product."),
    Row::new(
        "transpose",
        &[input("m", common(Form::Matrix(R, C)))],
        common(Form::Matrix(C, R)),
        Lowering::Math(Transpose),
    )
    .over(Scalars::ANY)
    .doc("Exchanges rows and columns."),
    Row::new("determinant", &[input("m", common(Form::Matrix(N, N)))], T_SCALAR, Lowering::Math(Determinant))
        .doc("The determinant."),
    formula(
        "dst",
        &[input("a", common_vector(4)), input("b", common_vector(4))],
        common_vector(4),
        Formula::DistanceVector,
    )
    .over(Scalars::NUMBER)
    .doc("`(1, a.y * b.y, a.z, b.w)`."),
    formula(
        "lit",
        &[input("n_dot_l", T_SCALAR), input("n_dot_h", T_SCALAR), input("power", T_SCALAR)],
        common_vector(4),
        Formula::Lighting,
    )
    .doc("The ambient, diffuse and specular factors of Blinn-Phong lighting, and 1."),
];

const BOOLS: &[Parameter] = &[input("x", shaped(Bool)), input("y", shaped(Bool))];

const fn test(name: &'static str, op: MathOp) -> Row {
    Row::new(name, X, shaped(Bool), Lowering::Math(op))
}

pub(super) const LOGIC: &[Row] = &[
    Row::new("any", &[input("x", shaped(Bool))], BOOL, Lowering::Math(Any)).doc("Whether some component is not zero."),
    Row::new("all", &[input("x", shaped(Bool))], BOOL, Lowering::Math(All)).doc("Whether no component is zero."),
    Row::new("and", BOOLS, shaped(Bool), Lowering::Binary(BinaryOp::And)).doc("`&&` of each component."),
    Row::new("or", BOOLS, shaped(Bool), Lowering::Binary(BinaryOp::Or))
        .doc("Whether either is true, for each component."),
    Row::new("select", &[input("condition", BOOL), input("x", T), input("y", T)], T, Lowering::Select)
        .over(Scalars::ANY)
        .doc("`x` if the condition holds, otherwise `y`. Both are evaluated."),
    Row::new("select", &[input("condition", shaped(Bool)), input("x", T), input("y", T)], T, Lowering::Select)
        .over(Scalars::ANY)
        .doc("The same for each component."),
    Row::new(
        "select",
        &[input("condition", BOOL), input("x", Pattern::Same), input("y", Pattern::Same)],
        Pattern::Same,
        Lowering::Select,
    )
    .doc("The same for two structs, arrays or resources."),
    test("isnan", IsNan).doc("Whether each component is a NaN."),
    test("isinf", IsInf).doc("Whether each component is infinite."),
    test("isfinite", IsFinite).doc("Whether each component is neither a NaN nor infinite."),
    test("isnormal", IsNormal).doc("Whether each component is finite and neither zero nor subnormal."),
];
