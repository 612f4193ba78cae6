#pragma once

// Lets an estimator's header show its public class first, and the method behind it afterwards.

namespace discern::detail {

// clang-format off
template <typename Scalar> struct LCTLMethod;
template <typename Scalar> struct RectifiedLCTLMethod;
template <typename Scalar> struct WCSDLSRMethod;
template <typename Scalar> struct BoostedTreesMethod;
template <typename Scalar> struct RidgeMethod;
template <typename Scalar> struct DLSRMethod;
template <typename Scalar> struct DTLMethod;
template <typename Scalar> struct SRCMethod;
template <typename Scalar> struct LLCMethod;
template <typename Scalar> struct KSVDMethod;
template <typename Scalar> struct DKSVDMethod;
template <typename Scalar> struct LCKSVD1Method;
template <typename Scalar> struct LCKSVD2Method;
// clang-format on

}  // namespace discern::detail
