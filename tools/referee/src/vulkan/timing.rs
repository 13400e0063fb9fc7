//! Times a dispatch by the device's own clock.

use std::time::Duration;

use anyhow::{Result, ensure};
use ash::vk;

use super::{Gpu, Run};
use crate::module::Module;
use crate::scene::Scene;

const TIMED_DISPATCHES: u32 = 15;

impl Gpu {
    /// The shortest of several dispatches, after one to warm up. The last must leave the values that the scene expects.
    pub fn time(&self, scene: &Scene, modules: &[Module]) -> Result<Duration> {
        let limits = &self.properties.of_1_0.limits;
        ensure!(limits.timestamp_compute_and_graphics == vk::TRUE, "the device has no clock");
        self.check_shaders(scene, modules)?;
        let mut run = Run::begin(self, scene, modules)?;
        let layout = run.bind(scene, modules)?;
        run.dispatch(scene, modules, layout)?;

        let mut ticks = [0u64; TIMED_DISPATCHES as usize + 1];
        let (count, [x, y, z]) = (ticks.len() as u32, scene.groups);
        let info = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(count);
        let pool = unsafe { self.device.create_query_pool(&info, None) }?;
        unsafe { self.device.cmd_reset_query_pool(run.commands, pool, 0, count) };
        for query in 0..count {
            if query > 0 {
                unsafe { self.device.cmd_dispatch(run.commands, x, y, z) };
            }
            run.barrier();
            unsafe {
                self.device.cmd_write_timestamp2(run.commands, vk::PipelineStageFlags2::ALL_COMMANDS, pool, query)
            };
        }
        let mistakes = run.finish()?;
        ensure!(mistakes.is_empty(), "wrong values:\n{}", mistakes.join("\n"));
        let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
        unsafe { self.device.get_query_pool_results(pool, 0, &mut ticks, flags) }?;
        let shortest = ticks.windows(2).map(|pair| pair[1].wrapping_sub(pair[0])).fold(u64::MAX, u64::min);
        Ok(Duration::from_nanos(shortest).mul_f32(limits.timestamp_period))
    }
}
