//! DXC's compiler, validator and disassembler.

use std::path::PathBuf;
use std::{env, fs};

use anyhow::{Context, Result, bail};
use hassle_rs::{Dxc, DxcBlob, DxcOperationResult, Dxil};
use spirv::{Capability, Op};

use crate::module::{HEADER_WORDS, instructions};

pub struct Reference {
    dxc: Dxc,
    dxil: Dxil,
}

impl Reference {
    pub fn load() -> Result<Self> {
        let path = PathBuf::from(env::var_os("DXC_LIB").context("DXC_LIB does not name DXC's library")?);
        Ok(Self { dxc: Dxc::new(Some(path.clone()))?, dxil: Dxil::new(Some(path))? })
    }

    pub fn compile(&self, path: &str, options: &[&str]) -> Result<Vec<u8>> {
        let value_of = |name: &str| options.windows(2).rfind(|pair| pair[0] == name).map(|pair| pair[1]);
        let (entry, profile) = (value_of("-E").unwrap_or("main"), value_of("-T").context("there is no `-T PROFILE`")?);
        let (library, text) = (self.dxc.create_library()?, fs::read_to_string(path)?);
        let source = library.create_blob_with_encoding_from_str(&text)?;
        match self.dxc.create_compiler()?.compile(&source, path, entry, profile, options, None, &[]) {
            Ok(result)
                if options.contains(&"-spirv") && !text.contains("WaveMultiPrefix") && !text.contains("WaveMatch") =>
            {
                Ok(without_partitions(result.get_result()?.as_slice()))
            }
            Ok(result) => Ok(result.get_result()?.to_vec()),
            Err((result, _)) => bail!(self.messages(&result)?),
        }
    }

    pub fn validate(&self, container: &[u8]) -> Result<DxcBlob> {
        let library = self.dxc.create_library()?;
        match self.dxil.create_validator()?.validate(library.create_blob_with_encoding(container)?.into()) {
            Ok(blob) => Ok(blob),
            Err((result, _)) => bail!(self.messages(&result)?),
        }
    }

    fn messages(&self, result: &DxcOperationResult) -> Result<String> {
        Ok(self.dxc.create_library()?.get_blob_as_string(&result.get_error_buffer()?.into())?.replace('\0', ""))
    }

    pub fn disassemble(&self, valid: &DxcBlob) -> Result<String> {
        Ok(self.dxc.create_library()?.get_blob_as_string(&self.dxc.create_compiler()?.disassemble(valid)?.into())?)
    }
}

/// DXC 1.8 declares NVIDIA's partitioned wave operations for every prefix sum or product, which uses none of them.
fn without_partitions(words: &[u32]) -> Vec<u8> {
    let bytes = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    let is_needless = |instruction: &[u32]| match Op::from_u32(instruction[0] & 0xFFFF) {
        Some(Op::Capability) => instruction[1] == Capability::GroupNonUniformPartitionedEXT as u32,
        Some(Op::Extension) => bytes(&instruction[1..]).starts_with(b"SPV_NV_shader_subgroup_partitioned"),
        _ => false,
    };
    let kept = instructions(words).filter(|instruction| !is_needless(instruction));
    [&words[..HEADER_WORDS]].into_iter().chain(kept).flat_map(bytes).collect()
}
