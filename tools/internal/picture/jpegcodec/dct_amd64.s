//go:build !purego

#include "textflag.h"
#include "go_asm.h"

#define SPLAT(value, x, y) \
	MOVL         $value, AX \
	VMOVD        AX, x      \
	VPBROADCASTD x, y

#define TERM(at, row) \
	VBROADCASTSS at(AX), Y9 \
	VFMADD231PS  row, Y9, Y8

// COMBINE sets Y8 to the sum of Y0-Y7, weighted by the eight numbers at AX.
#define COMBINE \
	VBROADCASTSS (AX), Y8   \
	VMULPS       Y0, Y8, Y8 \
	TERM(4, Y1)             \
	TERM(8, Y2)             \
	TERM(12, Y3)            \
	TERM(16, Y4)            \
	TERM(20, Y5)            \
	TERM(24, Y6)            \
	TERM(28, Y7)

#define LOAD(base) \
	VMOVUPS (base), Y0    \
	VMOVUPS 32(base), Y1  \
	VMOVUPS 64(base), Y2  \
	VMOVUPS 96(base), Y3  \
	VMOVUPS 128(base), Y4 \
	VMOVUPS 160(base), Y5 \
	VMOVUPS 192(base), Y6 \
	VMOVUPS 224(base), Y7

// TIMES_RIGHT multiplies the block at R9 by the right matrix of the transform at DX. It leaves the
// product in Y0-Y7 and the left matrix at AX, so that each COMBINE then gives a row of the result.
#define TIMES_RIGHT \
	LEAQ    transform_right(DX), AX \
	LOAD(AX)                        \
	MOVQ    R9, AX                  \
	MOVQ    $8, CX                  \
product:                            \
	COMBINE                         \
	VMOVUPS Y8, (AX)                \
	ADDQ    $32, AX                 \
	DECQ    CX                      \
	JGT     product                 \
	LOAD(R9)                        \
	LEAQ    transform_left(DX), AX

TEXT ·inverseAVX2(SB), NOSPLIT, $288-40
	MOVQ  dst+0(FP), DI
	MOVQ  stride+8(FP), R8
	MOVQ  b+24(FP), SI
	MOVQ  t+32(FP), DX
	LEAQ  31(SP), R9
	ANDQ  $-32, R9
	SPLAT(128, X14, Y14)
	VPXOR X13, X13, X13
	XORQ  BX, BX

dequantise:
	VPMOVSXWD (SI)(BX*1), Y0
	VMOVDQU   X13, (SI)(BX*1)
	VCVTDQ2PS Y0, Y0
	VMULPS    transform_factors(DX)(BX*2), Y0, Y0
	VMOVUPS   Y0, (R9)(BX*2)
	ADDQ      $16, BX
	CMPQ      BX, $128
	JLT       dequantise

	TIMES_RIGHT
	MOVQ size+16(FP), CX

rows:
	COMBINE
	VCVTPS2DQ    Y8, Y8
	VPADDD       Y14, Y8, Y8
	VEXTRACTI128 $1, Y8, X9
	VPACKSSDW    X9, X8, X8
	VPACKUSWB    X8, X8, X8
	VMOVQ        X8, (DI)
	ADDQ         R8, DI
	ADDQ         $32, AX
	DECQ         CX
	JGT          rows
	VZEROUPPER
	RET

TEXT ·forwardAVX2(SB), NOSPLIT, $288-40
	MOVQ  b+0(FP), DI
	MOVQ  src+8(FP), SI
	MOVQ  stride+16(FP), R8
	MOVQ  t+24(FP), DX
	LEAQ  31(SP), R9
	ANDQ  $-32, R9
	SPLAT(128, X14, Y14)
	VPXOR Y13, Y13, Y13
	XORQ  BX, BX

centre:
	VPMOVZXBD (SI), Y0
	VPSUBD    Y14, Y0, Y0
	VCVTDQ2PS Y0, Y0
	VMOVUPS   Y0, (R9)(BX*1)
	ADDQ      R8, SI
	ADDQ      $32, BX
	CMPQ      BX, $256
	JLT       centre

	TIMES_RIGHT
	XORQ BX, BX
	XORQ R10, R10

rows:
	COMBINE
	VMULPS       transform_factors(DX)(BX*2), Y8, Y8
	VCVTPS2DQ    Y8, Y8
	VPCMPEQD     Y13, Y8, Y9
	VMOVMSKPS    Y9, CX
	ORQ          CX, R10
	RORQ         $8, R10
	VEXTRACTI128 $1, Y8, X9
	VPACKSSDW    X9, X8, X8
	VMOVDQU      X8, (DI)(BX*1)
	ADDQ         $32, AX
	ADDQ         $16, BX
	CMPQ         BX, $128
	JLT          rows
	NOTQ         R10
	MOVQ         R10, ret+32(FP)
	VZEROUPPER
	RET

// WEIGH makes one channel from red and blue in Y0, and green in Y1.
#define WEIGH(redBlue, green, offset, out) \
	VPMADDWD redBlue, Y0, out \
	VPMADDWD green, Y1, Y5    \
	VPADDD   Y5, out, out     \
	VPADDD   offset, out, out \
	VPSRAD   $14, out, out

// splitAVX2 has the weights of splitPortable, as pairs of words. width is a multiple of 8.
TEXT ·splitAVX2(SB), NOSPLIT, $0-40
	MOVQ luma+0(FP), DI
	MOVQ blue+8(FP), R8
	MOVQ red+16(FP), R9
	MOVQ pixels+24(FP), SI
	MOVQ width+32(FP), CX
	SPLAT(0x00ff00ff, X6, Y6)
	SPLAT(0x074c1323, X7, Y7)
	SPLAT(0x00002591, X8, Y8)
	SPLAT(0x2000f533, X9, Y9)
	SPLAT(0x0000eacd, X10, Y10)
	SPLAT(0xfacc2000, X11, Y11)
	SPLAT(0x0000e534, X12, Y12)
	SPLAT(0x00002000, X13, Y13)
	SPLAT(0x00202000, X14, Y14)
	XORQ BX, BX

pixels:
	VMOVDQU      (SI)(BX*4), Y0
	VPSRLW       $8, Y0, Y1
	VPAND        Y6, Y0, Y0
	WEIGH(Y7, Y8, Y13, Y2)
	WEIGH(Y9, Y10, Y14, Y3)
	WEIGH(Y11, Y12, Y14, Y4)
	VPACKSSDW    Y3, Y2, Y2
	VPACKSSDW    Y4, Y4, Y4
	VPACKUSWB    Y4, Y2, Y2
	VEXTRACTI128 $1, Y2, X3
	VPUNPCKLDQ   X3, X2, X0
	VPUNPCKHDQ   X3, X2, X1
	VMOVQ        X0, (DI)(BX*1)
	VPEXTRQ      $1, X0, (R8)(BX*1)
	VMOVQ        X1, (R9)(BX*1)
	ADDQ         $8, BX
	CMPQ         BX, CX
	JLT          pixels
	VZEROUPPER
	RET
