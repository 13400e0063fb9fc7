//! `IDxcValidator` and `IDxcValidator2`. They pass only what is signed already, and never change it.

use hilsa_dxil::{CompilerVersion, Container, Rejection};

use crate::abi::{Buffer, ObjectOut};
use crate::blob::BlobArgument;
use crate::com::{Class, Guid, HResult, Interface, This, methods};
use crate::result::{Kind, Outputs};
use crate::version::Versioned;

pub const CLASS: Guid = Guid::new(0x8ca3e215_f728_4cf3_8cdd_88af917587a1);

// `DxcValidatorFlags`.
const IN_PLACE: u32 = 1;
const ROOT_SIGNATURE_ONLY: u32 = 2;
const MODULE_ONLY: u32 = 4;

pub struct Validator;

impl Class for Validator {
    const INTERFACES: &[Interface] = &[
        Interface {
            ids: &[
                Guid::new(0xa6e82bd2_1fd7_4826_9811_2857e797f49a),
                Guid::new(0x458e1fd1_b1b2_4750_a6e1_9c10f03bed92),
            ],
            methods: methods![Self: validate, validate_with_debug],
        },
        Self::VERSION_INFO,
    ];
}

impl Versioned for Validator {
    /// That of the validator whose containers hilsa writes, which also tells hosts the newest shader model.
    fn version(&self) -> CompilerVersion {
        const DOES_NOT_SIGN: u32 = 2;
        let minor = hilsa::ShaderModel::LATEST.0.into();
        CompilerVersion { minor, flags: DOES_NOT_SIGN, ..CompilerVersion::ours() }
    }
}

impl From<Rejection> for Outputs {
    fn from(rejection: Rejection) -> Self {
        let status = match rejection {
            Rejection::Unreadable(error) => error.into(),
            Rejection::RepeatedPart(_) => HResult::DUPLICATE_PART,
            Rejection::RootSignature(_) => HResult::INCORRECT_ROOT_SIGNATURE,
            Rejection::Unsigned | Rejection::WrongDigest | Rejection::Unlinked => HResult::VERIFICATION_FAILED,
        };
        Self::refusal(status, rejection.to_string())
    }
}

extern "system" fn validate(_: &This<Validator>, shader: BlobArgument, flags: u32, out: ObjectOut) -> HResult {
    out.give_object(|| {
        let shader = shader.required()?;
        let check = match flags & !IN_PLACE {
            0 => Container::validate,
            ROOT_SIGNATURE_ONLY => Container::validate_root_signature,
            _ if flags == MODULE_ONLY => {
                let message = "hilsa cannot validate a module outside its container; use DXC's validator";
                return Ok(Outputs::refusal(HResult::NOT_IMPLEMENTED, message.into()).finish());
            }
            _ => return Err(HResult::INVALID_ARGUMENT),
        };
        let verdict = Container::parse(shader.bytes()).map_err(Rejection::from).and_then(|it| check(&it));
        Ok(verdict.map_or_else(Outputs::from, |()| Outputs::only(Kind::OBJECT, shader.share())).finish())
    })
}

/// The debug module serves only to give lines to faults in the code.
extern "system" fn validate_with_debug(
    this: &This<Validator>,
    shader: BlobArgument,
    flags: u32,
    _debug_module: Option<&Buffer>,
    out: ObjectOut,
) -> HResult {
    validate(this, shader, flags, out)
}
