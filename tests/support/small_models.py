"""One-node models with each kind of outcome."""

VALID = "%y:f32[2] = ABS %x:f32[2]\n"
STALE = "%y:f32[3] = ABS %x:f32[2]\n"
INVALID = "%y:f32[2] = ADD %a:f32[2], %b:f32[3]\n"
