//! DXC's validator and disassembler.

use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use hassle_rs::{Dxc, DxcBlob, Dxil};

pub struct Reference {
    dxc: Dxc,
    dxil: Dxil,
}

impl Reference {
    pub fn load() -> Result<Self> {
        let path = PathBuf::from(env::var_os("DXC_LIB").context("DXC_LIB does not name DXC's library")?);
        Ok(Self { dxc: Dxc::new(Some(path.clone()))?, dxil: Dxil::new(Some(path))? })
    }

    pub fn validate(&self, container: &[u8]) -> Result<DxcBlob> {
        let library = self.dxc.create_library()?;
        match self.dxil.create_validator()?.validate(library.create_blob_with_encoding(container)?.into()) {
            Ok(blob) => Ok(blob),
            Err((result, _)) => bail!("{}", library.get_blob_as_string(&result.get_error_buffer()?.into())?),
        }
    }

    pub fn disassemble(&self, valid: &DxcBlob) -> Result<String> {
        Ok(self.dxc.create_library()?.get_blob_as_string(&self.dxc.create_compiler()?.disassemble(valid)?.into())?)
    }
}
