// Moves particles under gravity, and bounces them off the floor.

struct Particle {
    float3 position;
    float age;
    float3 velocity;
    float bounciness;
};

cbuffer Frame : register(b0) {
    float3 Gravity;
    float TimeStep;
    uint ParticleCount;
};

RWStructuredBuffer<Particle> Particles : register(u1);

void advance(inout Particle particle) {
    particle.velocity += Gravity * TimeStep;
    particle.position += particle.velocity * TimeStep;
    particle.age += TimeStep;
    if (particle.position.y < 0) {
        particle.position.y = -particle.position.y;
        particle.velocity.y *= -particle.bounciness;
    }
}

[numthreads(64, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    if (id < ParticleCount)
        advance(Particles[id]);
}
