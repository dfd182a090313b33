//go:build !purego

#include "textflag.h"

// HALF sets Y14 to the rounding term of a sum with 14 fractional bits.
#define HALF \
	MOVL         $8192, AX \
	VMOVD        AX, X14   \
	VPBROADCASTD X14, Y14

// ACCUMULATE adds the rows in Y4 and Y5, times the pair of weights in Y6, to Y0-Y3.
#define ACCUMULATE \
	VPUNPCKLBW Y5, Y4, Y7  \
	VPUNPCKHBW Y5, Y4, Y8  \
	VPUNPCKLBW Y13, Y7, Y4 \
	VPUNPCKHBW Y13, Y7, Y5 \
	VPUNPCKLBW Y13, Y8, Y7 \
	VPUNPCKHBW Y13, Y8, Y8 \
	VPMADDWD   Y6, Y4, Y4  \
	VPMADDWD   Y6, Y5, Y5  \
	VPMADDWD   Y6, Y7, Y7  \
	VPMADDWD   Y6, Y8, Y8  \
	VPADDD     Y4, Y0, Y0  \
	VPADDD     Y5, Y1, Y1  \
	VPADDD     Y7, Y2, Y2  \
	VPADDD     Y8, Y3, Y3

// blendAVX2 makes 32 bytes at a time, from two rows at a time. size is at least 32.
TEXT ·blendAVX2(SB), NOSPLIT, $0-48
	MOVQ  dst+0(FP), DI
	MOVQ  src+8(FP), SI
	MOVQ  size+16(FP), R8
	MOVQ  stride+24(FP), R9
	HALF
	VPXOR Y13, Y13, Y13
	SUBQ  $32, R8
	XORQ  BX, BX

columns:
	VMOVDQA Y14, Y0
	VMOVDQA Y14, Y1
	VMOVDQA Y14, Y2
	VMOVDQA Y14, Y3
	LEAQ    (SI)(BX*1), AX
	MOVQ    weights+32(FP), DX
	MOVQ    count+40(FP), CX

pairs:
	CMPQ         CX, $2
	JLT          odd
	VMOVDQU      (AX), Y4
	VMOVDQU      (AX)(R9*1), Y5
	VPBROADCASTD (DX), Y6
	ACCUMULATE
	LEAQ         (AX)(R9*2), AX
	ADDQ         $4, DX
	SUBQ         $2, CX
	JMP          pairs

odd:
	TESTQ        CX, CX
	JEQ          store
	VMOVDQU      (AX), Y4
	VPXOR        Y5, Y5, Y5
	VPBROADCASTW (DX), Y6
	ACCUMULATE

store:
	VPSRAD    $14, Y0, Y0
	VPSRAD    $14, Y1, Y1
	VPSRAD    $14, Y2, Y2
	VPSRAD    $14, Y3, Y3
	VPACKSSDW Y1, Y0, Y0
	VPACKSSDW Y3, Y2, Y2
	VPACKUSWB Y2, Y0, Y0
	VMOVDQU   Y0, (DI)(BX*1)
	CMPQ      BX, R8
	JEQ       done

	// The last step overlaps the one before it.
	ADDQ    $32, BX
	CMPQ    BX, R8
	CMOVQGT R8, BX
	JMP     columns

done:
	VZEROUPPER
	RET

// DOT adds eight samples at window, times the eight weights at w, to sum.
#define DOT(window, w, sum) \
	VPMOVZXBW (window)(BX*1), X4 \
	VPMADDWD  w, X4, X4          \
	VPADDD    X4, sum, sum

// convolveGrayAVX2 makes four pixels at a time. width is a multiple of 4, and taps of 8.
TEXT ·convolveGrayAVX2(SB), NOSPLIT, $0-48
	MOVQ dst+0(FP), DI
	MOVQ width+16(FP), CX
	MOVQ starts+24(FP), SI
	MOVQ weights+32(FP), DX
	MOVQ taps+40(FP), R8
	HALF
	LEAQ (R8)(R8*2), R13

pixels:
	MOVQ    src+8(FP), AX
	MOVLQSX (SI), R9
	MOVLQSX 4(SI), R10
	MOVLQSX 8(SI), R11
	MOVLQSX 12(SI), R12
	ADDQ    AX, R9
	ADDQ    AX, R10
	ADDQ    AX, R11
	ADDQ    AX, R12
	VPXOR   X0, X0, X0
	VPXOR   X1, X1, X1
	VPXOR   X2, X2, X2
	VPXOR   X3, X3, X3
	XORQ    BX, BX

taps:
	DOT(R9, (DX), X0)
	DOT(R10, (DX)(R8*2), X1)
	DOT(R11, (DX)(R8*4), X2)
	DOT(R12, (DX)(R13*2), X3)
	ADDQ $16, DX
	ADDQ $8, BX
	CMPQ BX, R8
	JLT  taps

	VPHADDD   X1, X0, X0
	VPHADDD   X3, X2, X2
	VPHADDD   X2, X0, X0
	VPADDD    X14, X0, X0
	VPSRAD    $14, X0, X0
	VPACKSSDW X0, X0, X0
	VPACKUSWB X0, X0, X0
	VMOVD     X0, (DI)
	LEAQ      (DX)(R13*2), DX
	ADDQ      $16, SI
	ADDQ      $4, DI
	SUBQ      $4, CX
	JGT       pixels
	VZEROUPPER
	RET

// byChannel widens four RGBA pixels to words, with each channel of two neighbours side by side.
DATA byChannel<>+0(SB)/8, $0x8005800180048000
DATA byChannel<>+8(SB)/8, $0x8007800380068002
DATA byChannel<>+16(SB)/8, $0x800d8009800c8008
DATA byChannel<>+24(SB)/8, $0x800f800b800e800a
GLOBL byChannel<>(SB), RODATA|NOPTR, $32

// byPair repeats the first two of four weights in the low half, and the last two in the high half.
DATA byPair<>+0(SB)/8, $0x0302010003020100
DATA byPair<>+8(SB)/8, $0x0302010003020100
DATA byPair<>+16(SB)/8, $0x0706050407060504
DATA byPair<>+24(SB)/8, $0x0706050407060504
GLOBL byPair<>(SB), RODATA|NOPTR, $32

// convolveRGBAAVX2 makes one pixel at a time, from four taps at a time.
TEXT ·convolveRGBAAVX2(SB), NOSPLIT, $0-48
	MOVQ    dst+0(FP), DI
	MOVQ    src+8(FP), R9
	MOVQ    width+16(FP), CX
	MOVQ    starts+24(FP), SI
	MOVQ    weights+32(FP), DX
	MOVQ    taps+40(FP), R8
	HALF
	VMOVDQU byChannel<>(SB), Y12
	VMOVDQU byPair<>(SB), Y13

pixel:
	MOVLQSX (SI), AX
	LEAQ    (R9)(AX*4), AX
	VPXOR   Y0, Y0, Y0
	MOVQ    R8, BX

taps:
	VBROADCASTI128 (AX), Y1
	VPBROADCASTQ   (DX), Y2
	VPSHUFB        Y12, Y1, Y1
	VPSHUFB        Y13, Y2, Y2
	VPMADDWD       Y2, Y1, Y1
	VPADDD         Y1, Y0, Y0
	ADDQ           $16, AX
	ADDQ           $8, DX
	SUBQ           $4, BX
	JGT            taps

	VEXTRACTI128 $1, Y0, X1
	VPADDD       X1, X0, X0
	VPADDD       X14, X0, X0
	VPSRAD       $14, X0, X0
	VPACKSSDW    X0, X0, X0
	VPACKUSWB    X0, X0, X0
	VMOVD        X0, (DI)
	ADDQ         $4, SI
	ADDQ         $4, DI
	DECQ         CX
	JGT          pixel
	VZEROUPPER
	RET
