// Fourier transforms of batches of planes.
#include <float.h>
#include <math.h>

#include "run/kernels/dot.h"

#define TURN 6.283185307179586476925

typedef struct {
  double real;
  double imag;
} Complex;

// Most elements go through a fast transform in doubles. The loose ones are summed term by term:
// those that are not finite, which it would mix into NaNs, and all of them in a bounds pass.
typedef struct {
  Cells real;
  Cells imag; // with no contents in RFFT2D
  size_t height;
  size_t width;
  size_t period; // the larger of the two
  bool bounds;
  Complex *roots; // of unity, for two periods
  Complex *plane;
  size_t *loose;
  size_t loose_count;
} Fourier;

static Complex times(Complex a, Complex b) {
  return (Complex){a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real};
}

static void reverse_index_bits(Complex *line, size_t count, size_t step) {
  size_t reversed = 0;
  for (size_t i = 1; i < count; i++) {
    size_t bit = count / 2;
    for (; reversed & bit; bit /= 2) {
      reversed ^= bit;
    }
    reversed |= bit;
    if (i < reversed) {
      Complex held = line[i * step];
      line[i * step] = line[reversed * step];
      line[reversed * step] = held;
    }
  }
}

static void transform_line(const Fourier *f, Complex *line, size_t count, size_t step) {
  reverse_index_bits(line, count, step);
  for (size_t half = 1; half < count; half *= 2) {
    size_t root_step = f->period / (2 * half);
    for (size_t start = 0; start < count; start += 2 * half) {
      for (size_t i = 0; i < half; i++) {
        Complex *even = &line[(start + i) * step];
        Complex *odd = even + half * step;
        Complex turned = times(*odd, f->roots[i * root_step]);
        *odd = (Complex){even->real - turned.real, even->imag - turned.imag};
        *even = (Complex){even->real + turned.real, even->imag + turned.imag};
      }
    }
  }
}

static Complex input_at(const Fourier *f, size_t index) {
  return (Complex){real_at(&f->real, index), f->imag.data ? real_at(&f->imag, index) : 0};
}

static void transform_plane(Fourier *f, size_t start) {
  f->loose_count = 0;
  for (size_t i = 0; i < f->height * f->width; i++) {
    f->plane[i] = input_at(f, start + i);
    if (f->bounds || !isfinite(f->plane[i].real) || !isfinite(f->plane[i].imag)) {
      f->plane[i] = (Complex){0};
      f->loose[f->loose_count++] = i;
    }
  }
  for (size_t y = 0; y < f->height; y++) {
    transform_line(f, f->plane + y * f->width, f->width, 1);
  }
  for (size_t x = 0; x < f->width; x++) {
    transform_line(f, f->plane + x, f->height, f->width);
  }
}

// What element `from` of a plane adds to row y and column x of its transform.
static Complex term(const Fourier *f, size_t start, size_t from, size_t y, size_t x) {
  // The sizes are powers of two, so a product that wraps around keeps its remainder.
  size_t down = from / f->width * y * (f->period / f->height) & (f->period - 1);
  size_t across = from * x * (f->period / f->width) & (f->period - 1);
  Complex root = f->roots[down + across];
  Complex number = input_at(f, start + from);
  bool is_real = !f->imag.data;
  // RFFT2D skips the sines of whole half turns.
  bool skips = is_real && 2 * down % f->period == 0 && 2 * across % f->period == 0;
  if (f->bounds) {
    double cosine = fmax(fabs(root.real), FLT_MIN);
    double sine = skips ? FLT_MIN : fmax(fabs(root.imag), FLT_MIN);
    return (Complex){number.real * cosine + number.imag * sine,
                     number.real * sine + number.imag * cosine};
  }
  if (is_real) {
    return (Complex){number.real * root.real, skips ? 0 : number.real * root.imag};
  }
  return times(number, root);
}

static Complex output_at(const Fourier *f, size_t start, size_t y, size_t x) {
  Complex sum = f->plane[y * f->width + x];
  for (size_t i = 0; i < f->loose_count && !(isnan(sum.real) && isnan(sum.imag)); i++) {
    Complex added = term(f, start, f->loose[i], y, x);
    sum = (Complex){sum.real + added.real, sum.imag + added.imag};
  }
  return sum;
}

static bool prepare(Step *s, Fourier *f, bool inverse) {
  bool local = option(s, "local_bound");
  f->height = (size_t)f->real.extents[1];
  f->width = (size_t)f->real.extents[2];
  f->period = f->height > f->width ? f->height : f->width;
  f->bounds = is_bounds_pass(s, &f->real);
  f->roots = scratch(s, f->period, 2 * sizeof *f->roots);
  f->plane = scratch(s, f->height * f->width, sizeof *f->plane);
  f->loose = scratch(s, f->height * f->width, sizeof *f->loose);
  if (!f->roots || !f->plane || !f->loose) {
    return false;
  }
  for (size_t i = 0; i < 2 * f->period; i++) {
    double angle = TURN * ((double)i / (double)f->period);
    f->roots[i] = (Complex){cos(angle), inverse ? sin(angle) : -sin(angle)};
  }
  return take_magnitudes(s, &f->real, local) &&
         (!f->imag.data || take_magnitudes(s, &f->imag, local));
}

static void transform(Step *s, Fourier f, bool inverse) {
  const Cells *real = operand(s, "output_real");
  const Cells *imag = operand(s, "output_imag");
  if (!prepare(s, &f, inverse)) {
    return;
  }
  size_t index = 0;
  for (size_t start = 0; start < f.real.count; start += f.height * f.width) {
    transform_plane(&f, start);
    for (size_t y = 0; y < f.height; y++) {
      for (size_t x = 0; x < last_extent(real); x++, index++) {
        Complex number = output_at(&f, start, y, x);
        set_real(real, index, number.real);
        set_real(imag, index, number.imag);
      }
    }
  }
}

static void run_fft(Step *s) {
  transform(s, (Fourier){*operand(s, "input_real"), *operand(s, "input_imag")},
            option(s, "inverse"));
}

static void run_real_fft(Step *s) { transform(s, (Fourier){*operand(s, "input_real")}, false); }

const Routine fourier_routines[] = {{"FFT2D", run_fft}, {"RFFT2D", run_real_fft}, {0}};
