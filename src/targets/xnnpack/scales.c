// Quantization parameters as XNNPACK sees them.
#include "graph/channels.h"
#include "targets/xnnpack/support.h"

uint32_t affine_scale_count(const Value *value) {
  const Quantization *parameters = value ? value->quantization : NULL;
  bool is_sound = parameters && parameters->kind == QUANTIZATION_AFFINE &&
                  parameters->zero_points.count == parameters->scales.count;
  return is_sound ? parameters->scales.count : 0;
}

float only_scale(const Value *value) {
  return affine_scale_count(value) == 1 ? (float)array_real(value->quantization->scales, 0) : 0;
}

int32_t only_zero_point(const Value *value) {
  return affine_scale_count(value) == 1 ? channel_zero_point(value->quantization, 0) : 0;
}

bool is_usable_scale(float scale) { return is_normal_scale(bits_of_f32(scale)); }

uint32_t first_unusable_scale(const Quantization *parameters) {
  if (has_only_normal_scales(parameters)) {
    return NO_INDEX;
  }
  for (uint32_t channel = 0; channel < parameters->scales.count; channel++) {
    if (!is_normal_scale(load_u32(parameters->scales.bytes + sizeof(float) * channel))) {
      return channel;
    }
  }
  return NO_INDEX;
}

uint32_t first_offset_channel(const Quantization *parameters) {
  if (has_only_zero_points_of_zero(parameters)) {
    return NO_INDEX;
  }
  for (uint32_t channel = 0; channel < parameters->zero_points.count; channel++) {
    if (channel_zero_point(parameters, channel) != 0) {
      return channel;
    }
  }
  return NO_INDEX;
}

bool is_usable_zero_point(TypeSet type, int32_t zero_point) {
  if (type == U8) {
    return zero_point >= 0 && zero_point <= UINT8_MAX;
  }
  return type == I8 ? zero_point >= INT8_MIN && zero_point <= INT8_MAX : zero_point == 0;
}

bool has_usable_scales(const Value *value, int32_t axis) {
  uint32_t count = affine_scale_count(value);
  if (count == 0 || first_unusable_scale(value->quantization) != NO_INDEX) {
    return false;
  }
  TypeSet type = type_of(value);
  bool is_along_axis = value->quantization->axis == (type == I8 ? axis : 0);
  if (count == 1) {
    return (type == I8 || is_along_axis) && is_usable_zero_point(type, only_zero_point(value));
  }
  // A bias's zero points are left for later.
  return type != U8 && is_along_axis &&
         (type == I32 || channel_zero_point(value->quantization, 0) == 0);
}

bool has_one_scale(const Value *value) {
  return (type_of(value) & (I8 | U8)) && affine_scale_count(value) == 1 &&
         value->quantization->axis == 0;
}

bool crashes_on(const Value *value) { return has_one_scale(value) && !has_usable_scales(value, 0); }

bool same_parameters(const Value *a, const Value *b) {
  float scale = only_scale(a);
  float other = only_scale(b);
  return scale <= other && scale >= other && only_zero_point(a) == only_zero_point(b);
}
