// The part of Google's Pub/Sub API that is used. Its own client would add tens of megabytes, and extends leases unasked.

export const PROTO = `
syntax = "proto3";
package google.pubsub.v1;

message Nothing {}
message Time { int64 seconds = 1; int32 nanos = 2; }
message Named { string name = 1; }
message ListRequest { string parent = 1; int32 page_size = 2; string page_token = 3; }
message Topic { string name = 1; string kms_key_name = 5; Time message_retention_duration = 8; }
message TopicPage { repeated Topic items = 1; string next_page_token = 2; }
message NamePage { repeated string items = 1; string next_page_token = 2; }
message PushConfig { string push_endpoint = 1; }
message ExpirationPolicy { Time ttl = 1; }
message DeadLetterPolicy { string dead_letter_topic = 1; int32 max_delivery_attempts = 2; }
message Subscription {
  string name = 1;
  string topic = 2;
  PushConfig push_config = 4;
  int32 ack_deadline_seconds = 5;
  Time message_retention_duration = 8;
  bool enable_message_ordering = 10;
  ExpirationPolicy expiration_policy = 11;
  string filter = 12;
  DeadLetterPolicy dead_letter_policy = 13;
  bool detached = 15;
  bool enable_exactly_once_delivery = 16;
}
message SubscriptionPage { repeated Subscription items = 1; string next_page_token = 2; }
message Attribute { string name = 1; string value = 2; }
message PubsubMessage {
  bytes data = 1;
  repeated Attribute attributes = 2;
  string message_id = 3;
  Time publish_time = 4;
  string ordering_key = 5;
}
message PublishRequest { string topic = 1; repeated PubsubMessage messages = 2; }
message PublishResponse { repeated string message_ids = 1; }
message PullRequest { string subscription = 1; bool return_immediately = 2; int32 max_messages = 3; }
message ReceivedMessage { string ack_id = 1; PubsubMessage message = 2; int32 delivery_attempt = 3; }
message PullResponse { repeated ReceivedMessage received_messages = 1; }
message AcknowledgeRequest { string subscription = 1; repeated string ack_ids = 2; }
message ModifyAckDeadlineRequest { string subscription = 1; int32 ack_deadline_seconds = 3; repeated string ack_ids = 4; }

service Publisher {
  rpc GetTopic(Named) returns (Topic);
  rpc ListTopics(ListRequest) returns (TopicPage);
  rpc ListTopicSubscriptions(ListRequest) returns (NamePage);
  rpc Publish(PublishRequest) returns (PublishResponse);
}
service Subscriber {
  rpc CreateSubscription(Subscription) returns (Subscription);
  rpc GetSubscription(Named) returns (Subscription);
  rpc ListSubscriptions(ListRequest) returns (SubscriptionPage);
  rpc DeleteSubscription(Named) returns (Nothing);
  rpc Pull(PullRequest) returns (PullResponse);
  rpc Acknowledge(AcknowledgeRequest) returns (Nothing);
  rpc ModifyAckDeadline(ModifyAckDeadlineRequest) returns (Nothing);
}`

export interface Time {
  readonly seconds: number
  readonly nanos: number
}

export interface Topic {
  readonly name: string
  readonly kmsKeyName: string
  readonly messageRetentionDuration: Time | null
}

export interface Subscription {
  readonly name: string
  readonly topic: string
  readonly pushConfig: { readonly pushEndpoint: string } | null
  readonly ackDeadlineSeconds: number
  readonly messageRetentionDuration: Time | null
  readonly enableMessageOrdering: boolean
  readonly filter: string
  readonly deadLetterPolicy: { readonly deadLetterTopic: string; readonly maxDeliveryAttempts: number } | null
  readonly detached: boolean
  readonly enableExactlyOnceDelivery: boolean
}

export interface OutgoingMessage {
  readonly data: Uint8Array
  /** A map on the wire, read as its entries so that no name is special. */
  readonly attributes: readonly { readonly name: string; readonly value: string }[]
  readonly orderingKey?: string
}

export interface ReceivedMessage {
  readonly ackId: string
  readonly message: OutgoingMessage & { readonly messageId: string; readonly publishTime: Time | null }
  /** Zero without a dead-letter policy. */
  readonly deliveryAttempt: number
}
