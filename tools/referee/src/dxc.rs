//! DXC's validator and disassembler.

use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use hassle_rs::{Dxc, Dxil};

/// Validates a container and returns its disassembly.
pub fn check(container: &[u8]) -> Result<String> {
    let path = PathBuf::from(env::var_os("DXC_LIB").context("DXC_LIB does not name DXC's library")?);
    let (dxc, dxil) = (Dxc::new(Some(path.clone()))?, Dxil::new(Some(path))?);
    let library = dxc.create_library()?;
    let blob = match dxil.create_validator()?.validate(library.create_blob_with_encoding(container)?.into()) {
        Ok(blob) => blob,
        Err((result, _)) => bail!("{}", library.get_blob_as_string(&result.get_error_buffer()?.into())?),
    };
    Ok(library.get_blob_as_string(&dxc.create_compiler()?.disassemble(&blob)?.into())?)
}
