// Loops made on the spot, so that the page needs no sound file.
import type { SoundName } from "./level.ts";

const loopSeconds = 4;
const tune = [0, 4, 7, 12, 9, 7, 4, 7, 5, 9, 12, 9, 7, 4, 2, 4]; // semitones above middle C

// Plucked notes, with enough overtones to hear a wall take them away.
function melody(seconds: number): number {
  const step = (seconds / loopSeconds) * tune.length;
  const age = ((step % 1) * loopSeconds) / tune.length;
  const hertz = 261.6 * 2 ** ((tune[Math.floor(step)] ?? 0) / 12);
  let sum = 0;
  for (let overtone = 1; overtone <= 12; overtone++) {
    sum +=
      (Math.sin(2 * Math.PI * hertz * overtone * age) * Math.exp(-age * (7 + overtone))) / overtone;
  }
  return 0.2 * sum * Math.min(age / 0.003, 1, 20 * (1 - (step % 1)));
}

const white = (): number => 2 * Math.random() - 1;

function maker(name: SoundName, rate: number): (seconds: number) => number {
  let state = 0;
  if (name === "melody") return melody;
  if (name === "noise") return () => (state += 0.03 * (white() - state)) * 1.5;
  // Hiss, and about 60 drops a second.
  return () =>
    white() * (0.02 + (state = Math.random() < 60 / rate ? 0.25 * Math.random() : state * 0.99));
}

export function makeLoop(context: BaseAudioContext, name: SoundName): AudioBufferSourceNode {
  const { sampleRate } = context;
  const sample = maker(name, sampleRate);
  const buffer = new AudioBuffer({ length: loopSeconds * sampleRate, sampleRate });
  buffer.copyToChannel(
    Float32Array.from({ length: buffer.length }, (_, index) => sample(index / sampleRate)),
    0,
  );
  return new AudioBufferSourceNode(context, { buffer, loop: true });
}
