//! Makes an execution test of a table's arithmetic rows, whose expected values are the [reference](crate::reference)'s.
//!
//! Each thread group makes one of the calls. All groups share the code that loads operands and stores results, since
//! lavapipe takes minutes to compile thousands of accesses to buffers.

use std::ops::Range;

use hilsa_core::{Stage, Stages, Target};
use hilsa_sema::ScalarType::{self, *};
use hilsa_sema::builtins::Lowering;
use hilsa_sema::builtins::tables::{Row, Table};
use hilsa_sema::{Numeric, Passing, Shape};
use hilsa_testkit::{NotRun, Result};

use crate::exceptions;
use crate::instance::{Instance, Type};
use crate::reference::{self, Number, Operand};

#[derive(Clone, Copy, PartialEq)]
pub enum Operands {
    /// Each thread reads its own from a buffer.
    Loaded,
    /// The call is repeated with literals, which the checker or the optimiser folds.
    Constant,
    /// Long vectors, loaded. They run as SPIR-V alone, since nothing here executes shader model 6.9.
    Long,
}

const THREADS: usize = 8;
const CONSTANT_ROUNDS: usize = 4;

fn is_arithmetic(row: &Row) -> bool {
    use Lowering::*;
    matches!(row.lowering, Math(_) | Binary(_) | Bitcast | Select | Formula(_)) && row.feature.stages == Stages::ALL
}

pub fn instances(table: &Table, operands: Operands) -> Vec<Instance> {
    let all = table.rows.iter().filter(|row| is_arithmetic(row)).flat_map(Instance::all).filter(is_run);
    all.filter(|instance| instance.has_long_vector() == (operands == Operands::Long)).collect()
}

/// Has `run` run the test, and says which call each wrong value is from.
pub fn check(table: &Table, operands: Operands, run: impl FnOnce(&str) -> Result) -> Result {
    let mut test = Test::default();
    for instance in instances(table, operands) {
        // Types are told apart on vectors, and shapes on one type.
        let is_vector = instance.common_shape() == Shape::Vector(4);
        match operands {
            Operands::Long => test.add(&instance, Operands::Loaded, 0..2)?,
            _ if !is_vector && instance.scalar != instance.row.scalars.default => {}
            Operands::Loaded => test.add(&instance, operands, 0..THREADS)?,
            Operands::Constant => {
                (0..if is_vector { CONSTANT_ROUNDS } else { 1 })
                    .try_for_each(|round| test.add(&instance, operands, round..round + 1))?;
            }
        }
    }
    let name_call = |line: &str| {
        let index = line.split_once("value ").and_then(|(_, rest)| rest.split_once(':')?.0.parse::<usize>().ok());
        index.map_or_else(
            || format!("{line}\n"),
            |index| format!("{line}, in {}\n", test.threads[index / test.results].call),
        )
    };
    let header = if operands == Operands::Long {
        "// ARGS: -enable-16bit-types -T cs_6_9\n// TARGET: spirv"
    } else {
        "// ARGS: -enable-16bit-types"
    };
    run(&format!("{header}\n{}", test.source())).map_err(|failure| {
        if failure.is::<NotRun>() {
            failure
        } else {
            failure.to_string().lines().map(name_call).collect::<String>().into()
        }
    })
}

/// Minimum precision has no one result, and with 16-bit types there is no other `half`.
fn is_run(instance: &Instance) -> bool {
    let is_refused = [Target::Dxil, Target::Spirv].map(|it| exceptions::error(instance, it, Stage::Compute).is_some());
    let is_numeric = instance.types().all(|ty| ty != Type::Record);
    is_numeric && is_refused == [false; 2] && !instance.has_scalar(&[Half, Min16Float, Min16Int, Min16Uint])
}

fn name(scalar: ScalarType, shape: Shape) -> String {
    Type::Numeric(Numeric { scalar, shape }).name()
}

fn literal(operand: &Operand) -> String {
    let scalar = operand.ty.scalar;
    let component = |number: &Number| match (number.real(), scalar) {
        (real, _) if !real.is_finite() => format!("asfloat({:#x}u)", (real as f32).to_bits()),
        (real, Double) => format!("{real:?}l"),
        (real, _) if scalar.is_float() => format!("{real:?}f"),
        _ => format!("{:#x}ull", number.integer() as u64),
    };
    let components: Vec<_> = operand.components.iter().map(component).collect();
    format!("{}({})", name(scalar, operand.ty.shape), components.join(", "))
}

/// The two types that hold every operand and result, each with what its variables are named after.
const CARRIERS: [(&str, &str); 2] = [("uint64_t", "integer"), ("double", "real")];

fn carrier(scalar: ScalarType) -> usize {
    scalar.is_float().into()
}

/// Converts to or from a carrier. A half goes by way of `float`, since not every device converts it directly.
fn convert(value: &str, scalar: ScalarType) -> String {
    if scalar == Float16 { format!("(float){value}") } else { value.into() }
}

/// A number as an execution test spells it.
fn spell(scalar: ScalarType, number: Number) -> String {
    match number {
        _ if !scalar.is_float() => reference::wrap(scalar, number.integer()).to_string(),
        // A device need not keep the sign of a zero.
        _ if matches!(number, Number::Near(_)) || number.real() == 0.0 => format!("~{:?}", number.real()),
        _ => format!("{:?}", number.real()),
    }
}

/// One call with one set of operands. Its values are listed for each carrier.
#[derive(Default)]
struct Thread {
    call: String,
    operands: [Vec<String>; 2],
    results: [Vec<String>; 2],
}

#[derive(Default)]
struct Test {
    threads: Vec<Thread>,
    statements: Vec<String>,
    /// The most values that a thread has in one carrier.
    operands: usize,
    results: usize,
}

impl Test {
    /// Adds a thread group, with one thread for each round.
    fn add(&mut self, instance: &Instance, source: Operands, rounds: Range<usize>) -> Result {
        let function = instance.row.name;
        let types = |passing| {
            let parameters = instance.parameters.iter().filter(move |parameter| parameter.passing == passing);
            parameters.filter_map(|parameter| instance.fill(parameter.pattern)?.numeric())
        };
        let result = instance.fill(instance.row.result).and_then(Type::numeric);
        let inputs: Vec<_> = types(Passing::In).collect();
        let outputs: Vec<_> = result.into_iter().chain(types(Passing::Out)).collect();
        let scalars = Vec::from_iter(outputs.iter().flat_map(|ty| (0..ty.shape.count()).map(|_| ty.scalar)));

        let mut arguments = Vec::new();
        for round in rounds {
            let operands = reference::operands(function, &inputs, round);
            let expected = reference::evaluate(function, &operands).filter(|values| values.len() == scalars.len());
            let expected = expected.ok_or(format!("`{function}` has no reference for {inputs:?}"))?;
            arguments = operands.iter().map(literal).collect();
            let mut thread = Thread { call: format!("{function}({})", arguments.join(", ")), ..Thread::default() };
            if source == Operands::Loaded {
                arguments = operands.iter().map(|operand| thread.load(operand)).collect();
            }
            for (&scalar, number) in scalars.iter().zip(expected) {
                thread.results[carrier(scalar)].push(spell(scalar, number));
            }
            self.operands = thread.operands.iter().map(Vec::len).fold(self.operands, usize::max);
            self.results = thread.results.iter().map(Vec::len).fold(self.results, usize::max);
            self.threads.push(thread);
        }

        let (mut declarations, mut copies, mut counts) = (String::new(), String::new(), [0; 2]);
        for (position, ty) in outputs.iter().enumerate() {
            declarations += &format!("{} out{position}; ", name(ty.scalar, ty.shape));
            for component in 0..ty.shape.count() {
                let subscripts = match ty.shape {
                    Shape::Scalar => String::new(),
                    Shape::Vector(_) => format!("[{component}]"),
                    Shape::Matrix { columns, .. } => format!("[{}][{}]", component / columns, component % columns),
                };
                let (value, carrier) = (convert(&format!("out{position}{subscripts}"), ty.scalar), carrier(ty.scalar));
                copies += &format!("{}_result{} = {value}; ", CARRIERS[carrier].1, counts[carrier]);
                counts[carrier] += 1;
            }
        }
        arguments.extend((usize::from(result.is_some())..outputs.len()).map(|position| format!("out{position}")));
        let call = format!("{}{function}({});", if result.is_some() { "out0 = " } else { "" }, arguments.join(", "));
        self.statements
            .push(format!("    if (group == {}) {{ {declarations}{call} {copies}}}\n", self.statements.len()));
        Ok(())
    }

    fn source(&self) -> String {
        let (mut buffers, mut loads, mut stores) = (String::new(), String::new(), String::new());
        let padded = |values: &[String], length: usize| format!(" {} _*{}", values.join(" "), length - values.len());
        let (operands, results) = (self.operands.max(1), self.results);
        for (carrier, (ty, name)) in CARRIERS.into_iter().enumerate() {
            let inputs: String = self.threads.iter().map(|it| padded(&it.operands[carrier], operands)).collect();
            let outputs: String = self.threads.iter().map(|it| padded(&it.results[carrier], results)).collect();
            buffers += &format!("StructuredBuffer<{ty}> {name}_in : register(t{carrier}); // in: b64{inputs}\n");
            buffers += &format!("RWStructuredBuffer<{ty}> {name}_out : register(u{carrier}); // out: b64{outputs}\n");
            for slot in 0..self.operands {
                loads += &format!("    {ty} {name}{slot} = {name}_in[thread * {operands} + {slot}];\n");
            }
            for slot in 0..results {
                loads += &format!("    {ty} {name}_result{slot} = 0;\n");
                stores += &format!("    {name}_out[thread * {results} + {slot}] = {name}_result{slot};\n");
            }
        }
        let (groups, statements) = (self.statements.len(), self.statements.concat());
        format!(
            "// DISPATCH: {groups}
{buffers}
[numthreads({}, 1, 1)]
void main(uint group : SV_GroupID, uint thread : SV_DispatchThreadID) {{
{loads}{statements}{stores}}}
",
            self.threads.len() / groups
        )
    }
}

impl Thread {
    /// Adds an operand, and gives the expression that reads it.
    fn load(&mut self, operand: &Operand) -> String {
        let Numeric { scalar, shape } = operand.ty;
        let (values, variable) = (&mut self.operands[carrier(scalar)], CARRIERS[carrier(scalar)].1);
        let components = operand.components.iter().map(|&number| {
            values.push(spell(scalar, number));
            convert(&format!("{variable}{}", values.len() - 1), scalar)
        });
        format!("{}({})", name(scalar, shape), components.collect::<Vec<_>>().join(", "))
    }
}
