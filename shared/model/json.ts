export type Json = string | number | boolean | null | readonly Json[] | JsonObject

/** An undefined member is left out when the object is written. */
export type JsonObject = { readonly [key: string]: Json | undefined }
